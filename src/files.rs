//! Edits a user's file, which is replaced whole or left whole.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file's next content, whole and beside it. Unless it is committed, it is deleted.
pub struct Draft {
    written: tempfile::TempPath,
    path: PathBuf,
}

impl Draft {
    /// The file need not exist. If it does, its permissions are kept, and so is a link to it.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let (path, permissions) = match path.symlink_metadata() {
            Ok(_) => (path.canonicalize()?, Some(path.metadata()?.permissions())),
            Err(_) => (std::path::absolute(path)?, None),
        };
        let folder = path.parent().unwrap_or(&path);
        // A rename would replace it regardless. Where the folder is read-only too the system decides, and lets only root in.
        if permissions.as_ref().is_some_and(fs::Permissions::readonly)
            && !folder.metadata()?.permissions().readonly()
        {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        let written = draft.into_temp_path();
        Ok(Self { written, path })
    }

    /// Puts it in the file's place, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.written.persist(&self.path)?)
    }
}

/// A file's text, which is saved again with the encoding and the byte-order mark that it came with.
#[derive(Default)]
pub struct Text {
    pub text: String,
    marked_as: Option<&'static Encoding>,
}

impl Text {
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = fs::read(path)?;
        let (text, _, is_damaged) = UTF_8.decode(&bytes);
        if is_damaged {
            return Err(io::Error::other("it is not valid UTF-8 or UTF-16"));
        }
        Ok(Self {
            text: text.into_owned(),
            marked_as: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding),
        })
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mark = if self.marked_as.is_some() {
            "\u{feff}"
        } else {
            ""
        };
        let text = format!("{mark}{}", self.text);
        let bytes = if self.marked_as == Some(UTF_16LE) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.marked_as == Some(UTF_16BE) {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        };
        Draft::new(path, &bytes)?.commit()
    }
}
