//! Which arguments of a command are secrets, whether it is one string or a list.

use super::Names;

/// A part of a command's text, and the option that takes a password there.
const PASSWORD_OPTIONS: &[(&str, &str)] = &[
    ("mysql", "-p"),
    ("beeline", "-p"),
    ("sshpass", "-p"),
    ("login", "-p"),
    ("redis-cli", "-a"),
    ("curl", "-u"),
    ("curl", "--user"),
];

pub struct Command<'a> {
    pub names: &'a Names,
    password_options: Vec<&'static str>,
}

impl<'a> Command<'a> {
    pub fn new(names: &'a Names, mentions: impl Fn(&str) -> bool) -> Self {
        let options = PASSWORD_OPTIONS
            .iter()
            .filter(|(program, option)| mentions(option) && mentions(program));
        Self {
            names,
            password_options: options.map(|(_, option)| *option).collect(),
        }
    }

    /// `--password`, or a setting such as `aws_secret_access_key`, but not a script such as `rotate_password.py`.
    pub fn precedes_secret(&self, argument: &str) -> bool {
        if argument.contains(['=', ' ', '/', ':', '$']) {
            return false;
        }
        if argument.starts_with('-') {
            return self.password_options.contains(&argument)
                || self.names.is_telling(argument.trim_start_matches('-'));
        }
        argument
            .rsplit_once(['_', '.'])
            .is_some_and(|(_, last)| self.names.is_telling(last) && self.names.is_telling(argument))
    }

    /// Where the secret starts in `-pSECRET` or `--user=name:SECRET`.
    pub fn attached_secret(&self, argument: &str) -> Option<usize> {
        self.password_options.iter().find_map(|option| {
            let rest = argument.strip_prefix(option)?;
            let value = rest
                .strip_prefix('=')
                .or((option.len() == 2).then_some(rest))?;
            value
                .starts_with(|c: char| !c.is_whitespace())
                .then_some(argument.len() - value.len())
        })
    }
}
