# shellcheck shell=bash
# Bash completion for firmprof. Commands, options and formats come from its --help.

_firmprof() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=""
    if ((COMP_CWORD == 1)); then
        choices="$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $before == --format ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/,//g; s/^.* --format=[^ ]* *\(.*: \)\?//p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _firmprof firmprof
