//! The forms that a secret takes inside a longer text: one table, which `inline.rs` applies.
//!
//! A pattern's `secret` group is the secret. Without one, the secret starts where the match ends, and is as long as its
//! `Reach` says. A `start` group moves that start. A `name` group must be a telling name, and so must its
//! double in another branch, `name2`. `NAME` stands for that group, `WORD` for one word of a
//! command, and `GAP` for the space between two.

use super::names::Telling::{self, Always, Maybe, Yes};
use Cue::{Program, TellingName, Text};
use Reach::{Assigned, Group, Line, Word};

pub struct Pattern {
    pub name: &'static str,
    pub cue: Cue,
    pub regex: &'static str,
    pub reach: Reach,
    /// `Yes` leaves pointers and settings visible, and `Maybe` plain words too.
    pub telling: Telling,
}

/// What a text must hold before the pattern is compiled and tried. Words match in any case, at the start of a word.
pub enum Cue {
    /// A telling name, and one of these anywhere, exactly.
    TellingName(&'static [&'static str]),
    Text(&'static [&'static str]),
    /// The pattern is tried only from this word to the end of its command.
    Program(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Group,
    /// To the first space outside quotes.
    Word,
    /// To the end of the line, or of the quotes, YAML block or heredoc that starts here.
    Line,
    /// A line in a file of settings, and a word in a command.
    Assigned,
}

pub const SHORTHANDS: [(&str, &str); 3] = [
    ("NAME", r"(?<name>[\w.-]+)"),
    ("WORD", r#"(?:"[^"]*"|'[^']*'|[^\s"'-]\S*)"#),
    ("GAP", r"(?:[ \t]|\\\r?\n)+"),
];

const fn pattern(
    name: &'static str,
    telling: Telling,
    reach: Reach,
    cue: Cue,
    regex: &'static str,
) -> Pattern {
    Pattern {
        name,
        cue,
        regex,
        reach,
        telling,
    }
}

#[rustfmt::skip]
pub static PATTERNS: &[Pattern] = &[
    // A telling name, and its value.
    pattern("assignment", Yes, Assigned, TellingName(&["=", "%3"]),
        r#"NAME[\\"'\]]*[ \t]*(?:=>|[:?]?=|%3[dD])"#),
    pattern("YAML, JSON or header", Yes, Line, TellingName(&[": ", ":\t", ":\r", ":\n", "\":", "':", " :"]),
        r#"NAME(?:[\\"']+[ \t]*:|[ \t]*:(?:[ \t]|\r?\n))"#),
    pattern("header without a space", Yes, Line, TellingName(&[":"]),
        r#"(?:^|["']|-H |--header[ =])NAME:"#),
    pattern("name:value", Yes, Word, TellingName(&[":"]),
        r"[\s,;=]NAME:"),
    pattern("option", Yes, Word, TellingName(&["-"]),
        r#"(?:^|[\s"'\[,])--?NAME(?:GAP|\\?["'],\s*)"#),
    pattern("option on Windows", Yes, Word, TellingName(&[" /"]),
        r"\s/NAME:"),
    pattern("setting", Yes, Word, TellingName(&[" ", "\t"]),
        r#"(?:^|[\s"'])(?<name>[\w.-]*(?:\w[_.]|require|master|root|bind)(?i:pass\w*|secret|token|key|pwd?|auth))GAP"#),
    pattern("statement", Yes, Word, TellingName(&["'", "\""]),
        r#"(?:^|[\s(,"'])NAME[ \t(]+[NE]?(?<start>\\?['"])"#),
    pattern("subcommand that sets a secret", Yes, Word, TellingName(&["set-", "change-", "update-"]),
        r"\s(?<name>(?:set|reset|change|update)-[\w-]*(?:password|passphrase|token))GAP"),
    pattern("name and value", Maybe, Word, TellingName(&[" ", "\t"]),
        r#"(?:^|[\s"'])NAMEGAP(?:(?:is|to)GAP)?"#),
    pattern("arguments of a call", Yes, Word, TellingName(&["',", "\","]),
        r#"[(\[,]\s*\\?["']NAME\\?["'],\s*(?<start>\\?["'])"#),
    pattern("XML element", Yes, Group, TellingName(&["</"]),
        r"<(?:\w+:)?NAME(?:\s[^<>]*)?>\s*(?<secret><!\[CDATA\[(?s:.*?)\]\]>|[^<\s][^<]*)"),
    pattern("XML property", Yes, Group, TellingName(&["</"]),
        r#"(?i)(?:<[\w-]*(?:name|key)>\s*NAME\s*</[\w-]+>\s*(?:<(?:description|final|type)>[^<]*</\w+>\s*)*<[\w-]+>|\s(?:name|key)=\\?["'](?<name2>[\w.-]+)\\?["']\s*>)\s*(?<secret><!\[CDATA\[(?s:.*?)\]\]>|[^<\s][^<]*)"#),
    pattern("named entry", Yes, Assigned, TellingName(&["alue", "ALUE"]),
        r#"(?i)(?:name|key)[\\"']*[ \t]*[:= ][\s\\"']*[\w./-]*?NAME[\s\\"',]+(?:--|parameter)?value[\\"']*[ \t]*[:= ]"#),
    pattern("entry with its value first", Yes, Group, TellingName(&["alue"]),
        r#"(?i)(?:<property>\s*<|\{\s*\\?"|- |<\w+ )value[\\"]*[:=>]\s*(?<secret>"[^"]*"|[^\n<]+)(?:</value>)?[\s,<\\"]+(?:name|key)[\\"]*[:=>][\s\\"]*NAME"#),
    pattern("content of a secret's file", Yes, Line, TellingName(&["content:"]),
        r"path: (?:\S*/)?NAME\s+(?:(?:owner|permissions|encoding): .*\s+)*content:"),
    pattern("heredoc into a secret's file", Yes, Line, TellingName(&["<<"]),
        r"(?:>|tee) *(?:\S*/)?NAME +(?<start><<)|(?<start2><<)\S+ *> *(?:\S*/)?(?<name2>[\w.-]+)"),
    pattern("text written to a secret's file", Yes, Group, TellingName(&["echo", "printf"]),
        r#"(?:echo|printf)GAP(?:-\w+GAP|['"]%s\S*GAP)?(?<secret>WORD)\s*(?:>>?|\|\s*(?:sudo )?tee)\s*(?:\S*/)?NAME"#),

    // Addresses and headers.
    pattern("password in a URL", Yes, Group, Text(&["@"]),
        r"(?:^|:)//[^\s:/]*:(?<secret>(?:[^\s:]|:[^\s/]|:/[^\s/])*)@"),
    pattern("password in an encoded URL", Yes, Group, Text(&["%40"]),
        r"(?i)%2f%2f[\w.-]*%3a(?<secret>[^\s&]+)%40"),
    pattern("token in a URL", Yes, Group, Text(&["@"]),
        r"https?://(?<secret>[^\s:/@]+)(?::|:x-oauth-basic|:[xX]|:api_token)?@"),
    pattern("token in another address", Maybe, Group, Text(&["@"]),
        r"(?:nats|redis|rediss|amqps?|grpcs?|wss?)://(?<secret>[^\s:/@]+)@"),
    pattern("login before a host and port", Yes, Group, Text(&["@"]),
        r#"(?:^|[\s="'])[\w.-]+:(?<secret>[^\s/]\S*)@(?:tcp\(|unix\(|\(|[\w.-]+:\d{2,5}(?:$|[\s/"',?]))"#),
    pattern("login before a host", Maybe, Group, Text(&["@"]),
        r#"(?:^|[\s="'])[\w.-]+:(?<secret>[^\s/:@]+)@(?:[\w-]+(?:$|[\s"'])|[\w.-]+/)"#),
    pattern("login before a service", Maybe, Group, Text(&["@"]),
        r#"(?:^|[\s="'])[\w.-]+/(?<secret>[^\s/:@]+)@(?://|\(|[\w.-]+(?:$|[\s/"']|:\d{2,5}\b))"#),
    pattern("login by itself", Maybe, Group, Text(&["admin:", "root:", ":5432:", ":5439:"]),
        r"(?m)^\s*(?:admin|root|[^\s:]+:543[29]:[^\s:]+:[^\s:]+):(?<secret>\S+)$"),
    pattern("Oracle address", Yes, Group, Text(&["oracle:"]),
        r"oracle:\w+:[\w$#]+/(?<secret>\S+)@"),
    pattern("Authorization header", Yes, Word, Text(&["authorization", "bearer"]),
        r#"(?i)authorization[\\"']*[ :=]+[\\"']*(?:basic|bearer|token|digest|negotiate|ntlm|splunk|ssws|\w*key) +"#),
    pattern("authorization scheme", Maybe, Word, Text(&["basic ", "bearer", "ssws "]),
        r"(?i)\b(?:basic|bearer|ssws)(?: +|%20)"),
    pattern("code in a query", Maybe, Group, Text(&["?code=", "&code=", "?appid=", "&appid="]),
        r#"[?&](?:code|appid)=(?<secret>[^\s&"']+)"#),
    pattern("signature in a query", Yes, Group, Text(&["?sig=", "&sig=", "?key=", "&key="]),
        r#"[?&](?:sig|key)=(?<secret>[^\s&"']+)"#),
    pattern("webhook", Always, Group,
        Text(&["hooks.", "discord", "office.com", "telegram.org", "hc-ping", "pagerduty.com", "sumologic.com", "ifttt.com", "nosnch.in", "infura.io", "alchemy.com", "datadoghq.", "victorops.com", "cronitor.link", "ntfy.sh"]),
        concat!(r"(?:hooks\.(?:slack|zapier)\.com/|hooks\.chime\.aws/|discord(?:app)?\.com/api/webhooks/|office\.com/webhook\w*/|telegram\.org/(?:file/)?bot",
            r"|hc-ping\.com/|pagerduty\.com/(?:integration|x-ere|v2/enqueue)/|sumologic\.com/receiver/|ifttt\.com/trigger/|nosnch\.in/|infura\.io/v3/|alchemy\.com/v2/",
            r#"|victorops\.com/integrations/|cronitor\.link/p/|ntfy\.sh/|datadoghq\.\w+/v1/input/)(?<secret>[^\s"']+)"#)),
    pattern("secret in a URL's path", Maybe, Group, Text(&["hook", "webhook", "token/", "key/", "apikey/", "secret/"]),
        r#"https?://\S*?/(?:hooks?|webhooks?|token|key|apikey|secret)/(?<secret>[^\s"']+)"#),

    // Statements.
    pattern("IDENTIFIED BY", Yes, Word, Text(&["identified"]),
        r"(?i)identified\s+(?:with\s+\S+\s+)?(?:by|as)\s+(?:password\s+|values\s+)?"),
    pattern("SET PASSWORD", Yes, Word, Text(&["set password"]),
        r"(?i)set password for \S+\s*="),
    pattern("user and password in a call", Yes, Word, Text(&["('", "(\"", "(\\"]),
        r#"(?i)(?:auth|authenticate|login|credentials?)[ =]*\(\\?["'][^"']*["'],\s*(?<start>\\?["'])"#),
    pattern("netrc", Yes, Word, Text(&["machine ", "login "]),
        r"login\s+\S+\s+password\s+"),
    pattern("PowerShell", Yes, Word, Text(&["convertto-securestring"]),
        r"(?i)convertto-securestring +(?:-(?:string|asplaintext|force) +)*"),
    pattern("text piped to a login", Yes, Group, Text(&["echo ", "printf "]),
        r#"(?:echo|printf)GAP(?:-\w+GAP|['"]%s\S*GAP)?(?<secret>WORD)\s*\|[^|\n]*(?:passw|-stdin|--with-token|kinit|sudo -S|passphrase|cryptsetup|realm join| login)"#),
    pattern("text fed to a login", Yes, Word, Text(&["<<<"]),
        r"(?:passw|-stdin|--with-token|kinit|passphrase| login)[^|\n]*<<<"),

    // Options and arguments that only their program makes secret.
    pattern("-p", Yes, Word,
        Program(&["mysql", "mariadb", "mongo", "beeline", "sshpass", "login", "cqlsh", "cypher-shell", "useradd", "usermod", "7z", "unrar", "rar ", "rabbitmqadmin", "hdbsql", "mssql-cli", "twine ", "influx ", "certutil"]),
        r"\s-h?p=?"),
    pattern("-P", Yes, Word,
        Program(&["sqlcmd", "bcp ", "osql", "isql", "tsql", "sqsh", "zip ", "unzip ", "ipmitool", "mosquitto_", "ssh-keygen"]),
        r"\s-P=?"),
    pattern("-p after a user", Maybe, Word, Text(&["-u ", "--user"]),
        r"\s(?:-[uU]|--user(?:name)?)[ =]\S+GAP-[pP]GAP"),
    pattern("-p after a user, and no port", Yes, Word, Text(&["-u ", "--user"]),
        r"\s(?:-[uU]|--user(?:name)?)[ =]\S+GAP-[pP]GAP(?<start>[A-Za-z])"),
    pattern("user:password in an option", Maybe, Word, Text(&["-u ", "--user", "--login"]),
        r#"\s(?:-u|--user|--login)[ =]['"]?[\w.@-]+:"#),
    pattern("/p", Yes, Word, Program(&["xfreerdp", "signtool", "schtasks"]), r"\s/r?p[: ]"),
    pattern("-w", Yes, Word, Program(&["ldap", "vsql", "beeline", "kadmin", "ipa-"]), r"\s-w"),
    pattern("-t", Yes, Word, Program(&["influx ", "k3s ", "rke2 ", "gitlab-runner "]), r"\s-[tr]GAP"),
    pattern("-k", Yes, Word, Program(&["nuget "]), r"\s-kGAP"),
    pattern("keytool's new password", Yes, Word, Program(&["keytool"]), r"\s-newGAP"),
    pattern("SNMP", Yes, Word, Program(&["snmp"]), r"\s-[cAX]"),
    pattern("activation code", Yes, Word, Program(&["ssm-agent", "ssm-setup-cli"]), r"\s-codeGAP"),
    pattern("LDAP's new password", Yes, Word, Program(&["ldappasswd", "slappasswd"]), r"\s-[sa]"),
    pattern("Redis", Yes, Word, Program(&["redis-", "valkey-", "keydb-"]), r"\s(?:-a|(?i:auth)|auth-passGAP\S+)GAP|(?i:setuser)[^>]*>"),
    pattern("curl", Yes, Word, Program(&["curl"]),
        r"\s(?:-[sSfkLv]*[uUb]|--(?:user|proxy-user)[ =]|(?:-E|--cert) [^\s:]+:)"),
    pattern("user and password in one option", Yes, Word,
        Program(&["smbclient", "rpcclient", "lftp", "etcdctl", "http ", "https ", "net ads", "ab ", "svn "]),
        r#"\s(?:-[uUaA]|--user)[ =]?['"]?[^\s:%,]+[:%,]"#),
    pattern("openssl", Yes, Word, Program(&["openssl"]),
        r"\s(?:-[kK]|-hmac|passwd(?:GAP-(?:saltGAP\S+|\w+))*)GAP"),
    pattern("ssh-keygen", Yes, Word, Program(&["ssh-keygen"]), r"\s-N"),
    pattern("last argument", Yes, Group, Program(&["htpasswd", "mosquitto_passwd"]),
        r"\s-\w*b\w*(?:GAP(?:-C \d+|-\w+|WORD))*?GAP(?<secret>WORD)\s*(?:$|[>)])"),
    pattern("argument after a user", Yes, Word, Program(&["rabbitmqctl", "net user", "mc alias", "mc config", "mc admin", "cf auth", "net use ", "wpa_passphrase"]),
        r"(?:add_user|change_password|authenticate_user|net user?|cf auth|wpa_passphrase|(?:alias set|host add)GAPWORDGAPWORD|user addGAPWORD)GAPWORDGAP"),
    pattern("argument of a subcommand", Yes, Word, Program(&["vault ", "bao ", "mysqladmin", "ngrok", "npm ", "yarn ", "pnpm ", "cloudflared ", "rclone ", "db2 ", "wandb "]),
        r"(?:(?:vault|bao|wandb) (?:login|operator unseal|token (?:lookup|renew|revoke))(?:GAP-\S+)*|\spassword|authtoken|service install|obscure| using|:_authToken|:_password)GAP"),
    pattern("Oracle login", Yes, Group,
        Program(&["sqlplus", "sqlldr", "expdp", "impdp", "exp ", "imp ", "rman ", "sql ", "dgmgrl", "connect ", "conn "]),
        r#"^\S+(?:GAP(?:-\w+|target))*GAP(?:(?i:userid)=)?['"]?[\w$#]+/(?<secret>"[^"]*"|\S+@|\S+)"#),
    pattern("value of a stored secret", Yes, Word,
        Program(&["put-parameter", "credential create", "secret set", "secrets set", "secrets put", "secret create", "create secret", "variable set"]),
        r"\s(?:--?value|--string-value|--body|-b)[ =]|--from-literal[ =][\w.-]+="),
    pattern("field of a stored secret", Yes, Word, Program(&["kv put", "kv patch", "vault write secret", "secrets set"]),
        r"\s\w[\w.-]*="),

    // Shapes that speak for themselves.
    pattern("private key", Yes, Group, Text(&["private key", "putty-user-key", "static key"]),
        r"(?s)(?<secret>(?:-+ ?BEGIN [\w ]*(?:PRIVATE KEY|Static key)|PuTTY-User-Key-File).*?(?:-+ ?END [\w ]+-+|$))"),
    pattern("password hash", Yes, Group,
        Text(&["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt", "{ssha", "{sha}", "scram-sha-256$", "pbkdf2"]),
        r#"(?<secret>(?:\$(?:[156y]|2[aby]|apr1|argon2\w*|pbkdf2[\w-]*|scrypt)\$|\{S?SHA\d*\}|SCRAM-SHA-256\$|pbkdf2[_:]sha\d+[$:])[^\s"']{8,})"#),
    pattern("MySQL's password hash", Yes, Group, Text(&["*"]),
        r"(?<secret>\*[0-9A-F]{40})\b"),
    pattern("Azure client secret", Yes, Group, Text(&["~"]),
        r"(?<secret>[\w~.-]{3}\dQ~[\w~.-]{31,})"),
    pattern("key with a suffix or an id", Yes, Group, Text(&["-us", "pat"]),
        r"\b(?<secret>[0-9a-f]{32}-us\d{1,2}|pat\w{14}\.[0-9a-f]{64})\b"),
    pattern("AWS access key", Yes, Group, Text(&["akia", "asia"]),
        r"\b(?<secret>A[KS]IA[A-Z0-9]{16,})"),
    pattern("JSON web token", Yes, Group, Text(&["eyj"]),
        r"\b(?<secret>eyJ[\w.+/=-]{17,})"),
    pattern("token of a code host or registry", Yes, Group,
        Text(&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-", "glcbt-", "npm_", "pypi-age", "dckr_pat_", "rubygems_", "hf_", "atatt", "atbb", "akcp", "sqp_", "squ_", "sqa_"]),
        r"\b(?<secret>(?:gh[posur]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt)-|pypi-AgE|dckr_pat_|ATATT|ATBB|AKCp)[\w.=-]{12,}|(?:npm|hf|rubygems|sq[pua])_[A-Za-z0-9]{30,})"),
    pattern("token of a cloud or vault", Yes, Group,
        Text(&["aiza", "ya29.", "gocspx-", "hvs.", "hvb.", "hvr.", "atlasv1.", "dapi", "dop_v1_", "doo_v1_", "dor_v1_", "hrku-", "dp.st.", "dp.pt.", "tskey-", "age-secret-key-", "pul-", "pscale_", "sbp_"]),
        r"\b(?<secret>(?:AIza|ya29\.|GOCSPX-|hv[sbr]\.|\w+\.atlasv1\.|do[por]_v1_|HRKU-|dp\.[sp]t\.|tskey-|AGE-SECRET-KEY-|pscale_)[\w.-]{12,}|(?:dapi|pul-|sbp_)[0-9a-f]{32,})"),
    pattern("token of a service", Yes, Group,
        Text(&["xox", "xapp-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "sk-", "sg.", "shp", "bkua_", "lsv2_", "pat-na", "pat-eu", "nraa-", "sq0", "nrak-", "nrii-", "glsa_", "glc_", "sntry", "pmak-", "lin_api_", "key-", "xkeysib-", "dt0c01."]),
        concat!(r"\b(?<secret>(?:xox[a-z]-|xapp-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj|svcacct|or)-|SG\.|shp(?:at|ss|ca|pa)_|bkua_|lsv2_|pat-(?:na|eu)\d-|sq0(?:atp|csp)-|NR(?:AK|AA|II)-|gl(?:sa|c)_",
            r"|sntry[su]_|PMAK-|lin_api_|xkeysib-|dt0c01\.)[\w.=-]{12,}|(?:sk|key)-[A-Za-z0-9]{20,})")),
];
