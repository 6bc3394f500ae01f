# Draws a form with WinForms. script.rs describes what is read and written.
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$utf8 = [Text.UTF8Encoding]::new($false)

# The console's own reader and writer would use the code page.
function Read-Form {
    [IO.StreamReader]::new([Console]::OpenStandardInput(), $utf8).ReadToEnd() | ConvertFrom-Json
}

function Write-Bytes($stream, [string]$text) {
    $bytes = $utf8.GetBytes($text)
    $stream.Write($bytes, 0, $bytes.Length)
    $stream.Flush()
}

function ConvertTo-Quoted([string]$text) {
    ConvertTo-Json -InputObject $text.Replace("`r`n", "`n")
}

# For each question, $boxes holds a list of controls, and $notes a text box.
function Write-Outcome($button, [string]$text, $boxes, $notes) {
    $selected = [Collections.ArrayList]::new()
    foreach ($group in $boxes) {
        [void]$selected.Add('[' + (@($group | Where-Object Checked | ForEach-Object Tag) -join ',') + ']')
    }
    if ($null -eq $button) { $button = 'null' }
    $written = @($notes | ForEach-Object { ConvertTo-Quoted $_.Text }) -join ','
    $json = '{"button":' + $button + ',"text":' + (ConvertTo-Quoted $text) +
        ',"selected":[' + ($selected -join ',') + '],"notes":[' + $written + ']}'
    Write-Bytes ([Console]::OpenStandardOutput()) $json
}

function New-Control([string]$type, [hashtable]$properties) {
    New-Object "Windows.Forms.$type" -Property $properties
}

function New-Caption([string]$type, [string]$text) {
    New-Control $type @{ Text = $text; AutoSize = $true; UseMnemonic = $false }
}

# A RichTextBox would read text that starts with {\rtf as markup. MaxLength 0 lifts the 32K limit.
function New-TextBox([string]$text) {
    $box = New-Control TextBox @{ Multiline = $true; MaxLength = 0; ScrollBars = 'Vertical'; Dock = 'Fill' }
    $box.Text = $text.Replace("`n", "`r`n")
    $box.Select(0, 0)
    $box
}

function Show-Form($form) {
    Add-Type -AssemblyName System.Windows.Forms, System.Drawing
    [Windows.Forms.Application]::EnableVisualStyles()
    $size = if ($form.reply) { [Drawing.Size]::new(820, 660) } else { [Drawing.Size]::new(520, 280) }
    $window = New-Control Form @{
        Text = $form.title; Size = $size; MinimumSize = [Drawing.Size]::new(420, 280)
        StartPosition = 'CenterScreen'; TopMost = $true; KeyPreview = $true; ShowIcon = $false
        Font = [Drawing.SystemFonts]::MessageBoxFont; Padding = [Windows.Forms.Padding]::new(10)
    }
    $table = New-Control TableLayoutPanel @{ Dock = 'Fill'; ColumnCount = 1 }
    [void]$table.ColumnStyles.Add([Windows.Forms.ColumnStyle]::new('Percent', 100))
    $window.Controls.Add($table)
    function Add-Row($control, [int]$share) {
        $style = [Windows.Forms.RowStyle]::new()
        if ($share) { $style = [Windows.Forms.RowStyle]::new('Percent', $share) }
        $table.Controls.Add($control, 0, $table.RowStyles.Add($style))
    }

    $message = New-TextBox $form.text
    $message.ReadOnly = $true
    Add-Row $message 55

    $boxes = [Collections.ArrayList]::new()
    $notes = [Collections.ArrayList]::new()
    $choices = New-Control FlowLayoutPanel @{
        Dock = 'Fill'; FlowDirection = 'TopDown'; WrapContents = $false; AutoScroll = $true
    }
    foreach ($question in $form.questions) {
        $group = [Collections.ArrayList]::new()
        [void]$boxes.Add($group)
        $panel = New-Control FlowLayoutPanel @{ FlowDirection = 'TopDown'; WrapContents = $false; AutoSize = $true }
        if ($question.label) { $panel.Controls.Add((New-Caption Label $question.label)) }
        $type = if ($question.multiple) { 'CheckBox' } else { 'RadioButton' }
        # Tabbing into a group of radio buttons ticks its first, so that one means no choice.
        if ($question.options.Count -and -not $question.multiple) {
            $panel.Controls.Add((New-Caption $type $question.none))
        }
        foreach ($option in $question.options) {
            $box = New-Caption $type $option
            $box.Tag = $group.Add($box)
            $box.Checked = $question.selected -contains $box.Tag
            $panel.Controls.Add($box)
        }
        $note = New-TextBox $question.note.text
        [void]$notes.Add($note)
        if ($question.note) {
            if ($question.note.label) { $panel.Controls.Add((New-Caption Label $question.note.label)) }
            $note.Dock = 'None'
            $note.Size = [Drawing.Size]::new(700, 44)
            $note.AcceptsReturn = $true
            $note.AccessibleName = $question.label
            $panel.Controls.Add($note)
        }
        $choices.Controls.Add($panel)
    }
    if ($choices.Controls.Count) { Add-Row $choices 30 }

    $reply = New-TextBox $form.reply.text
    if ($form.reply) {
        $reply.AcceptsReturn = $true
        $reply.AccessibleName = $form.reply.label
        Add-Row (New-Caption Label $form.reply.label) 0
        Add-Row $reply 25
    }

    # Closing the window counts as the last button.
    $state = @{ button = $form.buttons.Count - 1 }
    $bar = New-Control FlowLayoutPanel @{ AutoSize = $true; Anchor = 'Right'; WrapContents = $false }
    foreach ($label in $form.buttons) {
        $button = New-Caption Button $label
        $button.Tag = $bar.Controls.Count
        $button.Add_Click({ $state.button = $this.Tag; $window.Close() })
        $bar.Controls.Add($button)
    }
    Add-Row $bar 0
    $window.CancelButton = $button
    $window.Add_KeyDown({
        if ($form.reply -and $_.Control -and $_.KeyCode -eq 'Return') {
            $_.SuppressKeyPress = $true
            $bar.Controls[0].PerformClick()
        }
    })
    $window.Add_Shown({
        $window.Activate()
        if ($form.reply) { [void]$reply.Focus() }
    })

    # The wait is counted from when PowerShell started, which takes a while.
    $spent = ([DateTime]::Now - (Get-Process -Id $PID).StartTime).TotalMilliseconds
    $timer = New-Control Timer @{ Interval = [int][Math]::Max(1.0, $form.seconds * 1000.0 - $spent) }
    $timer.Add_Tick({ $state.button = $null; $window.Close() })
    $timer.Start()
    [void]$window.ShowDialog()
    Write-Outcome $state.button $reply.Text $boxes $notes
}

if ($MyInvocation.InvocationName -ne '.') {
    try {
        Show-Form (Read-Form)
    } catch {
        # The error's own message could quote the form.
        $cause = "$($_.Exception.GetType().Name) in line $($_.InvocationInfo.ScriptLineNumber)"
        Write-Bytes ([Console]::OpenStandardError()) $cause
        exit 1
    }
}
