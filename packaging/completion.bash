# Bash completion for cprofconv. It knows no command, option or device: it asks the program.
# The helpers read _cprofconv's variables: program, words, command, help and word.

# The program's complaint about an option. The unknown option after it keeps anything from running.
_cprofconv_refusal() {
    "$program" "${command[@]}" "$1" '--?' '--?' 2>&1 </dev/null
}

# In the help texts a value is a placeholder, a number or a list of choices.
_cprofconv_takes_value() {
    [[ $1 =~ ^--?[a-z-]+$ && "$help $("$program" --help)" =~ $1\ ([A-Z0-9]|[a-z]+\|) ]]
}

# A command takes some of the main help's options as well, and only the program knows which.
_cprofconv_options() {
    local option
    for option in --help $({ echo "$help" && "$program" --help; } |
        grep -oE -- '(^|[ [])--?[a-z][a-z-]*' | tr -d ' [' | sort -u); do
        [[ $option == "$word"* && $help != *"apart from $option"* ]] || continue
        [[ $(_cprofconv_refusal "$option") == *"unknown option '$option'"* ]] || echo "$option"
    done
}

# From "--by a|b", "--format F  a, b or c", or the program's "give one of a|b".
_cprofconv_choices() {
    {
        sed -nE -e "s/.*$1 ([a-z0-9]+(\|[a-z0-9]+)+).*/\1/p" \
            -e "s/^ +$1 [A-Z]+ +(([a-z]+, )+[a-z]+) or ([a-z]+)$/\1, \3/p" <<<"$help"
        _cprofconv_refusal "$1" | sed -n 's/.*; give one of //p'
    } | head -n 1 | tr -s '|, ' '\n'
}

# The words that can follow "cprofconv" and the command so far in the usage lines.
_cprofconv_commands() {
    sed -nE "s/^(Usage:)? +cprofconv ${command[*]}${command:+ }([a-z|]+)( .*)?$/\2/p" \
        <<<"${help%%Examples:*}" | tr '|' '\n'
}

# The first column of a table. 8400gs:2 also gives 8400gs, which means the first such board.
_cprofconv_names() {
    "$program" "$1" --format csv | sed -e 1d -e 's/,.*//' -e '/:/{p;s/:.*//;}'
}

_cprofconv_candidates() {
    local option=$1
    if [[ $option == --*device ]]; then
        _cprofconv_names devices
    elif [[ $option ]]; then
        _cprofconv_choices "$option"
    elif [[ $word == -* ]]; then
        _cprofconv_options
    elif [[ ${command[0]-} == devices || ${command[0]-} == counters ]]; then
        _cprofconv_names "${command[0]}"
    elif [[ ${command[0]-} == calc ]]; then
        _cprofconv_names counters | sed 's/$/=/'
    elif [[ ${#command[@]} -eq $((${#words[@]} - 1)) ]]; then
        _cprofconv_commands
    fi
}

_cprofconv() {
    local program=${1/#\~/$HOME} line=${COMP_LINE:0:COMP_POINT} word option='' help typed
    local -a words command=()
    # Bash splits COMP_WORDS at ":" and "=", which device names and options hold.
    word=${line##*[[:space:]]}
    read -ra words <<<"${line%"$word"}"
    COMPREPLY=()
    # What follows "--" is a file, or belongs to another program.
    [[ " ${words[*]} " != *" -- "* ]] || return 0

    help=$("$program" --help 2>/dev/null) || return 0
    for typed in "${words[@]:1:2}"; do
        _cprofconv_commands | grep -qxF -- "$typed" || break
        command+=("$typed")
        help=$("$program" "${command[@]}" --help)
    done

    if [[ $word =~ ^(--[a-z-]+)=(.*) ]]; then
        option=${BASH_REMATCH[1]} word=${BASH_REMATCH[2]}
    elif _cprofconv_takes_value "${words[-1]}"; then
        option=${words[-1]}
    fi

    # Bash replaces only $2, the part after the last ":" or "=". With no reply it offers files.
    local candidate files kept=${word%"$2"}
    while read -r candidate; do
        [[ $candidate && $candidate == "$word"* ]] && COMPREPLY+=("${candidate#"$kept"}")
    done <<<"$(_cprofconv_candidates "$option" | sort -u)"

    if [[ ${#words[@]} -eq 1 && $word != -* && ${#COMPREPLY[@]} -gt 0 ]]; then
        compopt -o filenames
        files=$(compgen -f -- "$word") && mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY <<<"$files"
    elif [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace
    fi
}

complete -o default -F _cprofconv cprofconv
