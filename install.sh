#!/usr/bin/env bash
# Installs the `rounds` command without root, then hands over to `rounds init`. Keep it to Bash 3.2, which macOS has.
set -euo pipefail

usage() {
  cat <<'TEXT'
Usage: install.sh [options]     (run it in your project's folder)

Installs the rounds command, and creates a workspace or completes the one that is there.

  --dest FOLDER          the workspace's folder (default: system-agents)
  --plugins LIST         plugins to add, separated by commas; "" for none
  --yes                  ask nothing, and accept the check and permissions that rounds init proposes
  --force                put edited template files and skills back, keeping a copy of each;
                         never touches the board, the journal, a message or an agent
  --skills-global=MODE   also install the skills in your home folder:
                         backup, overwrite, skip-existing or off (default: off)
  --template-repo URL    install rounds from this git repository, not from this checkout;
                         URL#REF pins a branch, tag or commit
  --plugins-repo URL     look the plugins up in this repository first; URL#REF pins it
  --prefix FOLDER        put the command in FOLDER/bin (default: ~/.local)
  --no-init              install the command only
  --help                 print this
TEXT
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

# Reads from the terminal, because standard input is this script when it is piped to bash.
ask() {
  printf '%s ' "$1" >/dev/tty
  IFS= read -r answer </dev/tty || fail "stopped." 130
}

# A shell leaves the ~ of --dest=~/x, and of a typed answer, as it is.
expand_home() {
  case $1 in
    \~ | \~/*) printf '%s' "$HOME${1#\~}" ;;
    *) printf '%s' "$1" ;;
  esac
}

read_options() {
  dest="" plugins="" plugins_given="" yes="" force="" skills=off repo="" plugins_repo="" prefix="$HOME/.local" init=1
  local option value
  while [ $# -gt 0 ]; do
    option=${1%%=*} value=${1#*=}
    case $1 in
      --dest | --plugins | --skills-global | --template-repo | --plugins-repo | --prefix)
        case ${2---} in --*) fail "$1 needs a value. See --help." 2 ;; esac
        value=$2
        shift
        ;;
      --yes=* | --force=* | --no-init=*) fail "$option takes no value. See --help." 2 ;;
    esac
    case $option in
      --dest) dest=$value ;;
      --plugins) plugins=$value plugins_given=1 ;;
      --skills-global) skills=$value ;;
      --template-repo) repo=$value ;;
      --plugins-repo) plugins_repo=$value ;;
      --prefix) prefix=$(expand_home "$value") ;;
      -y | --yes) yes=1 ;;
      --force) force=1 ;;
      --no-init) init="" ;;
      -h | --help) usage && exit 0 ;;
      *) fail "$option is not an option. See --help." 2 ;;
    esac
    shift
  done
  case $skills in
    backup | overwrite | skip-existing | off) ;;
    *) fail "--skills-global is backup, overwrite, skip-existing or off, not \"$skills\"." 2 ;;
  esac
  case $prefix in /*) ;; *) prefix="$PWD/$prefix" ;; esac
}

check_tools() {
  command -v node >/dev/null || fail "rounds needs Node.js 20.19 or later, and there is no node on the PATH."
  node -e 'const [a, b] = process.versions.node.split("."); process.exit(a > 20 || (a == 20 && b >= 19) ? 0 : 1)' ||
    fail "rounds needs Node.js 20.19 or later, and this is $(node --version)."
  command -v npm >/dev/null || fail "there is no npm on the PATH. It comes with Node.js."
  command -v git >/dev/null || fail "there is no git on the PATH. Install it and run this again."
}

is_rounds() {
  grep -qs '"name": "rounds"' "$1/package.json"
}

# The build happens in a copy, so the checkout stays as it is.
fetch_source() {
  if [ -z "$repo" ]; then
    mkdir "$work/source"
    tar -C "$checkout" --exclude=.git --exclude=node_modules --exclude=./dist -cf - . | tar -C "$work/source" -xf -
    return
  fi
  local url=${repo%%#*} ref=HEAD commit
  case $repo in *\#?*) ref=${repo#*#} ;; esac
  git clone --quiet --no-checkout -- "${url#git+}" "$work/source" || fail "the repository of --template-repo could not be fetched."
  commit=$(git -C "$work/source" rev-parse -q --verify "$ref^{commit}" ||
    git -C "$work/source" rev-parse -q --verify "origin/$ref^{commit}") ||
    fail "the repository has no branch, tag or commit \"$ref\"."
  git -C "$work/source" checkout --quiet --detach "$commit"
  is_rounds "$work/source" || fail "the repository of --template-repo does not hold rounds."
}

install_command() {
  case $prefix in
    "$HOME" | "$HOME"/*) echo "Installing rounds in your home folder: $prefix/bin and $prefix/lib/node_modules" ;;
    *) echo "Installing rounds in $prefix/bin and $prefix/lib/node_modules" ;;
  esac
  echo "Building it takes about a minute."
  (
    cd "$work/source" &&
      node scripts/prepare.js &&
      npm pack --ignore-scripts --pack-destination "$work" &&
      npm install --global --prefix "$prefix" --ignore-scripts --no-audit --no-fund "$work"/rounds-*.tgz
  ) </dev/null >"$work/log" 2>&1 || {
    tail -n 30 "$work/log" >&2
    fail "rounds could not be installed. Your project was not touched."
  }
  echo "Installed rounds $("$rounds" --version)."
}

set_up_workspace() {
  local options=("--skills-global=$skills") names=()
  [ -z "$dest" ] || options+=("--dest=$(expand_home "$dest")")
  [ -z "$yes" ] || options+=(--yes)
  [ -z "$force" ] || options+=(--force)
  # With no terminal, init asks nothing and leaves its proposals as comments.
  "$rounds" init "${options[@]}" </dev/null

  [ -z "$dest" ] || ROUNDS_WORKSPACE=$(expand_home "$dest")
  export ROUNDS_WORKSPACE
  if [ -n "$asks" ] && [ -z "$plugins_given" ]; then
    echo
    "$rounds" plugin list </dev/null
    ask "Which plugins, separated by commas? [none]"
    plugins=$answer
  fi
  local name given
  IFS=, read -r -a given <<<"$plugins"
  for name in ${given[@]+"${given[@]}"}; do
    read -r name <<<"$name"
    case $name in "" | none) ;; *) names+=("$(expand_home "$name")") ;; esac
  done
  [ ${#names[@]} -eq 0 ] || "$rounds" plugin add --yes ${plugins_repo:+"--repo=$plugins_repo"} -- "${names[@]}" </dev/null
}

main() {
  read_options "$@"
  check_tools
  checkout=""
  [ ! -f "${BASH_SOURCE[0]:-}" ] || checkout=$(CDPATH="" cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
  [ -n "$repo" ] || is_rounds "$checkout" || fail "this script is not in a checkout of rounds. Name one with --template-repo URL." 2

  asks=""
  if [ -z "$yes" ] && [ -t 1 ] && (: </dev/tty) 2>/dev/null; then asks=1; fi
  if [ -n "$init" ] && [ -z "$dest" ]; then
    local preset=system-agents
    # The checkout of rounds is nobody's project.
    ! is_rounds . || preset="none"
    if [ -n "$asks" ]; then
      ask "What is the folder for the team's files to be called? [$preset]"
      dest=$answer
    fi
    [ "${dest:-$preset}" != none ] || init=""
  fi

  work=$(mktemp -d "${TMPDIR:-/tmp}/rounds-install.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  rounds="$prefix/bin/rounds"
  fetch_source
  install_command
  if [ -n "$init" ]; then
    set_up_workspace
  else
    echo "No workspace was made${plugins:+ and no plugin added}. In your project, run: rounds run \"your goal\""
  fi
  [ "$(command -v rounds || true)" = "$rounds" ] ||
    printf "\nPut the command on your PATH, with this line in your shell's profile:\n  export PATH=%q:\"\$PATH\"\n" "$prefix/bin"
}

# Nothing runs before this line, so a download that was cut short does nothing.
main "$@"
