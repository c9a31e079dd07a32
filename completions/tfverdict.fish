# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_tfverdict_global_optspecs
    string join \n fail-on= source= config= allow= fix= format= output= v/verbose color= comment-id= max-bytes= h/help V/version
end

function __fish_tfverdict_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_tfverdict_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_tfverdict_using_subcommand
    set -l cmd (__fish_tfverdict_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c tfverdict -n "__fish_tfverdict_needs_command" -l fail-on -d 'What fails the gate: finding kinds, teardown, data-loss, or never [default: spurious,dropped,invalid,teardown,data-loss]' -r
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l source -d 'The root module\'s folder [default: the plan\'s folder; for standard input, the current one]' -r -f -a "(__fish_complete_directories)"
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l config -d 'The only config file [default: each .tfverdict.toml from the repository\'s root down to the current folder]' -r -F
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l allow -d 'Waive a resource\'s findings for this run; * is the only wildcard (repeatable)' -r
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l fix -d 'Edit the source so that the next plan lacks the needless changes' -r -f -a "safe\t'AWS is sent the same thing, or keeps the same object'
all\t'Also what is your choice: a misspelt key, a pinned default, a move that is not proven'"
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l format -d 'The format of standard output' -r -f -a "text\t'For a terminal or a log'
markdown\t'A pull-request comment'
json\t'For scripts'
sarif\t'SARIF 2.1.0, for GitHub code scanning'
github\t'GitHub Actions annotations'
gitlab\t'GitLab Code Quality'"
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l output -d 'Also write a report to a file (repeatable)' -r
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l color -d 'When to colour text; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l comment-id -d 'Goes into the comment\'s hidden marker, to tell pipelines apart' -r
complete -c tfverdict -n "__fish_tfverdict_needs_command" -l max-bytes -d 'The comment\'s greatest size; detail is dropped before findings' -r
complete -c tfverdict -n "__fish_tfverdict_needs_command" -s v -l verbose -d 'Also show each hidden difference, with its rule'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -s V -l version -d 'Print version'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -a "allow" -d 'Print or write a waiver for each finding that fails the gate'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -a "rules" -d 'List the resource types and their rules'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -a "explain" -d 'Explain one rule: an example, the reason, the near miss, the fix and the evidence'
complete -c tfverdict -n "__fish_tfverdict_needs_command" -a "completions" -d 'Print a shell\'s completion script'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l reason -d 'Why they may pass' -r
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l until -d 'The last day on which the new waivers apply, in UTC, such as 2027-03-31' -r
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l fail-on -d 'What fails the gate: finding kinds, teardown, data-loss, or never [default: spurious,dropped,invalid,teardown,data-loss]' -r
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l source -d 'The root module\'s folder [default: the plan\'s folder; for standard input, the current one]' -r -f -a "(__fish_complete_directories)"
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l config -d 'The only config file [default: each .tfverdict.toml from the repository\'s root down to the current folder]' -r -F
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l allow -d 'Waive a resource\'s findings for this run; * is the only wildcard (repeatable)' -r
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l write -d 'Append them to the nearest config file, or start one at the repository\'s root'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -l renew -d 'Pin the waivers that no longer match to today\'s changes, in place; with --reason, also waive the rest'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand allow" -s h -l help -d 'Print help'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand rules" -l markdown -d 'Print the whole reference, as Markdown'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand rules" -s h -l help -d 'Print help'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand explain" -s h -l help -d 'Print help'
complete -c tfverdict -n "__fish_tfverdict_using_subcommand completions" -s h -l help -d 'Print help'
