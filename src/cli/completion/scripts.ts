/** Each script only asks `rounds`, so it never goes out of date. With no candidates, the shell offers files. */
export const SCRIPTS = {
  bash: `_rounds() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY[\${#COMPREPLY[@]}]=$word
  done < <(rounds completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _rounds rounds`,
  zsh: `#compdef rounds
_rounds() {
  local -a found
  found=(\${(f)"$(rounds completion --words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( \${#found} )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _rounds ]]; then _rounds "$@"; else compdef _rounds rounds; fi`,
  fish: `function __rounds_words
  set -l typed (commandline -opc)
  set -e typed[1]
  set -l current (commandline -ct)
  rounds completion --words -- $typed "$current" 2>/dev/null
end
complete -c rounds -f -n 'count (__rounds_words) >/dev/null' -a '(__rounds_words)'`,
};
