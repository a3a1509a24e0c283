#!/bin/sh
# Runs Cuecard from the zipapp beside this file.
#
#   launch.sh hook HOST MOMENT   a hook. It exits 0 whatever happens.
#   launch.sh ARGUMENT...        the `cuecard` command.
#
# A hook starts Python only if there may be something to say or to keep. In doubt, it does.
# A payload is held in a variable, and is never written to disk.
# With LC_ALL=C a tool starts sooner, as it loads no locale.
#
# shellcheck disable=SC3013 # Every shell has -nt, -ot and -ef, and so has POSIX since 2024.

set -C # `>` fails if the file is there.
here=${cuecard_dist:-${0%/*}} # A plugin's hook may name it, and run this file with `.`.
store=${CUECARD_HOME:-$HOME/.cursor/memory}
gates=$store/index/gates # Cuecard writes these from your notes.
unawaited=$store/state/unawaited
payload=

# Is there work for Python?

is_needed() {
    case $1 in
    before-command) are_gates_stale || has_team_guards || payload_matches "$gates/before-command" ;;
    before-edit) are_gates_stale || has_team_guards || [ -e "$gates/before-edit" ] ;;
    after-tool) is_owed || may_bring_something_up ;;
    # Where the host can run a hook without waiting, it waits only for the "now" half.
    after-tool-now) is_owed ;;
    after-tool-later) may_bring_something_up ;;
    stop-now) may_end_with_turn ;;
    stop-later) ! may_end_with_turn ;;
    esac
}

# They hold only while MEMORY.md is neither edited nor replaced by an older copy.
are_gates_stale() {
    if [ -e "$store/MEMORY.md" ]; then
        [ ! "$gates/ready" -nt "$store/MEMORY.md" ] || [ "$store/MEMORY.md" -ot "$gates/notes-time" ]
    else
        [ ! -d "$store/state" ]
    fi
}

# A pull may bring the team's file at any time, so no gate can speak for it.
has_team_guards() {
    for folder in . "$CURSOR_PROJECT_DIR" "$CLAUDE_PROJECT_DIR"; do
        while [ -d "$folder" ]; do
            file=$folder/.cuecard/notes.md
            [ -f "$file" ] && speaks_of_guards "$file" && return 0
            [ "$folder" -ef "$folder/.." ] && break
            folder=$folder/..
        done
    done
    return 1
}

speaks_of_guards() {
    # Without its NULs, UTF-16 reads like any other text.
    text=$(LC_ALL=C tr -d '\000' <"$1") || return 0
    case $text in *[Gg][Uu][Aa][Rr][Dd]*) return 0 ;; esac
    return 1
}

# Some chat has yet to be given something that only a tool's event can carry.
is_owed() {
    [ -d "$store/state/owed" ]
}

# A headless host kills the hooks that it does not wait for, and a cloud machine may vanish.
may_end_with_turn() {
    case $CLAUDE_CODE_ENTRYPOINT in sdk*) return 0 ;; esac
    [ -n "$CUECARD_INLINE" ]
}

may_bring_something_up() {
    are_gates_stale && return 0
    read_payload || return 0
    case $payload in
    # Cursor's subagents get the rules here.
    *'"parent_tool_call_id"'* | */subagents/*) return 0 ;;
    *'"command'*) has_failed && return 0 ;;
    esac
    case $payload in
    *'*** '*' File: '*) payload_matches "$gates/after-file" ;; # A patch.
    *'"command":'*) payload_matches "$gates/after-command" ;;
    *'"file_path'* | *'"filePath'* | *'"path'* | *'"target_file'* | *'"notebook_path'*)
        payload_matches "$gates/after-file"
        ;;
    *) return 1 ;;
    esac
}

# In the words of Cursor, of Grok and OpenCode, of Gemini, and of Copilot.
has_failed() {
    case $payload in
    *'exitCode\":'[1-9-]* | *'exitCode\": '[1-9-]* | *'"exitCode":'[1-9-]*) return 0 ;;
    *'"exit_code":'[1-9-]* | *'"exit_code": '[1-9-]*) return 0 ;;
    *'Exit Code: '[1-9-]* | *'exit code '[1-9-]*) return 0 ;;
    *'"turn_id"'*'"Bash"'*) ! has_codex_succeeded ;;
    *) return 1 ;;
    esac
}

# Cursor's transcripts lack outcomes, so we keep those of its commands and edits.
has_outcome_to_keep() {
    case $1 in after-tool | after-tool-later) ;; *) return 1 ;; esac
    case $payload in
    *'"tool_name":"Read"'* | *'"tool_name":"Grep"'*) return 1 ;;
    *'"cursor_version"'*) return 0 ;;
    esac
    return 1
}

# Codex puts an exit code only in its transcript, whose last rows have it by now.
has_codex_succeeded() {
    case $payload in *'"transcript_path":'*'"tool_use_id":'*) ;; *) return 1 ;; esac
    transcript=${payload#*'"transcript_path":'*\"}
    call=${payload##*'"tool_use_id":'}
    call=${call#*\"}
    id="\"id\":\"${call%%\"*}\""
    case $(LC_ALL=C tail -n 3 "${transcript%%\"*}" 2>/dev/null) in
    *"$id"*'"exit_code":'[!0]*) return 1 ;; # It may be a later command's.
    *"$id"*'"exit_code":0'*) return 0 ;;
    esac
    return 1
}

# $1 is a file of regular expressions. Where there is none, nothing can match.
payload_matches() {
    [ -e "$1" ] || return 1
    read_payload || return 0
    printf %s "$payload" | LC_ALL=C grep -qiE -f "$1" 2>/dev/null
    [ $? -ne 1 ] # Only 1 means "no". Any other is a match, or an error.
}

# A host may never close its end of the pipe. So take what has come, and wait for the end
# only if that may be a part.
read_payload() {
    [ -n "$payload" ] && return 0
    payload=$(LC_ALL=C dd bs=65536 count=1 2>/dev/null)
    case $payload in
    '') return 1 ;;
    *\}) [ ${#payload} -lt 2000 ] && return 0 ;;
    esac
    payload=$payload$(LC_ALL=C cat)
}

# Must the host wait for it?

# A stop has nothing to say. While the file "running" is there, later hooks wait for it.
# If one has waited in vain, the file is called "overdue".
may_go_unawaited() {
    case $1-$2 in
    codex-stop | copilot-stop | gemini-stop | grok-stop) ;;
    cursor-stop) [ -z "$SUPERMEMORY_API_KEY" ] || return 1 ;; # It may be a Cloud Agent.
    *) return 1 ;;
    esac
    may_end_with_turn && return 1
    [ -e "$unawaited.overdue" ] && return 1
    read_payload || return 1
    case $payload in
    *'"reason":"shutdown"'*) return 1 ;; # No hook follows this one of Grok's.
    *'"transcript_path":null'*) return 1 ;; # If it were killed, nothing else would have the reply.
    esac
    true 2>/dev/null >"$unawaited.running"
}

# A host may wait for as long as any process holds its pipes.
release_host() {
    exec </dev/null >/dev/null 2>&1
}

# Which Python?

# `install` notes one in this file. A plugin, or a repository's copy, takes the one on PATH.
choose_python() {
    if [ -f "$here/python" ]; then
        read -r python <"$here/python"
        [ -x "$python" ] || find_python
    else
        python=python3
        command -v python3 >/dev/null
    fi
}

find_python() {
    probe='import sqlite3, ssl, sys
assert sys.version_info >= (3, 9)
sqlite3.connect(":memory:").execute("create virtual table t using fts5(x)")
print(getattr(sys, "_base_executable", "") or sys.executable)'
    for name in python3 python /opt/homebrew/bin/python3 /usr/local/bin/python3; do
        python=$("$name" -I -c "$probe" 2>/dev/null </dev/null) || continue
        printf '%s\n' "$python" 2>/dev/null >|"$here/python"
        rm -f "$here/python.told"
        return 0
    done
    return 1
}

no_python='Cuecard found no Python 3.9 or newer with SQLite, so it remembers nothing. Install one.'

tell_once() {
    [ -f "$here/python" ] && [ ! -e "$here/python.told" ] || return 0
    relayed="\"Tell the user: $no_python\""
    case $1-$2 in
    claude-start | codex-start | gemini-start) reply="\"systemMessage\":\"$no_python\"" ;;
    cursor-start) reply="\"additional_context\":$relayed" ;;
    copilot-start) reply="\"additionalContext\":$relayed" ;;
    opencode-start) reply="\"hookSpecificOutput\":{\"additionalContext\":$relayed}" ;;
    grok-after-tool)
        reply="\"hookSpecificOutput\":{\"hookEventName\":\"PostToolUse\",\"additionalContext\":$relayed}"
        ;;
    *) return 0 ;;
    esac
    printf '{%s}\n' "$reply"
    true 2>/dev/null >"$here/python.told"
}

run_hook() {
    # Only here is it sure that the host waits, and so shows the user what is meant for them.
    [ "$2" = after-tool-now ] && export CUECARD_AWAITED=1
    if [ -n "$payload" ]; then
        printf %s "$payload" | "$python" -I -S "$here/start.py" hook --host "$@"
    else
        "$python" -I -S "$here/start.py" hook --host "$@"
    fi || { [ -f "$here/python" ] && find_python; } # Our code exits 0, so this Python is broken.
}

if [ "$1" = hook ] && [ $# -eq 3 ] && [ "$2" != --host ]; then
    [ -f "$here/start.py" ] || exit 0
    [ -z "$CUECARD_CHILD" ] || exit 0 # This is our own call of the host's model.
    if is_needed "$3"; then
        if ! choose_python; then
            tell_once "$2" "$3"
        elif may_go_unawaited "$2" "$3"; then
            release_host
            (run_hook "$2" "$3" --unawaited; rm -f "$unawaited.running") &
        else
            run_hook "$2" "$3"
        fi
    elif has_outcome_to_keep "$3" && choose_python; then
        release_host
        run_hook "$2" --keep-only &
    fi
    exit 0
fi
choose_python && exec "$python" -I -S "$here/cuecard.pyz" "$@"
echo "$no_python" >&2
exit 1
