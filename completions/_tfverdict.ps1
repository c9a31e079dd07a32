
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'tfverdict' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'tfverdict'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'tfverdict' {
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'What fails the gate: finding kinds, teardown, data-loss, or never [default: spurious,dropped,invalid,teardown,data-loss]')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The root module''s folder [default: the plan''s folder; for standard input, the current one]')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The only config file [default: each .tfverdict.toml from the repository''s root down to the current folder]')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a resource''s findings for this run; * is the only wildcard (repeatable)')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'Edit the source so that the next plan lacks the needless changes')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Also write a report to a file (repeatable)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to colour text; auto honours NO_COLOR')
            [CompletionResult]::new('--comment-id', '--comment-id', [CompletionResultType]::ParameterName, 'Goes into the comment''s hidden marker, to tell pipelines apart')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'The comment''s greatest size; detail is dropped before findings')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also show each hidden difference, with its rule')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also show each hidden difference, with its rule')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('allow', 'allow', [CompletionResultType]::ParameterValue, 'Print or write a waiver for each finding that fails the gate')
            [CompletionResult]::new('rules', 'rules', [CompletionResultType]::ParameterValue, 'List the resource types and their rules')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Explain one rule: an example, the reason, the near miss, the fix and the evidence')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script')
            break
        }
        'tfverdict;allow' {
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why they may pass')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'The last day on which the new waivers apply, in UTC, such as 2027-03-31')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'What fails the gate: finding kinds, teardown, data-loss, or never [default: spurious,dropped,invalid,teardown,data-loss]')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The root module''s folder [default: the plan''s folder; for standard input, the current one]')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The only config file [default: each .tfverdict.toml from the repository''s root down to the current folder]')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a resource''s findings for this run; * is the only wildcard (repeatable)')
            [CompletionResult]::new('--write', '--write', [CompletionResultType]::ParameterName, 'Append them to the nearest config file, or start one at the repository''s root')
            [CompletionResult]::new('--renew', '--renew', [CompletionResultType]::ParameterName, 'Pin the waivers that no longer match to today''s changes, in place; with --reason, also waive the rest')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'tfverdict;rules' {
            [CompletionResult]::new('--markdown', '--markdown', [CompletionResultType]::ParameterName, 'Print the whole reference, as Markdown')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'tfverdict;explain' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'tfverdict;completions' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
