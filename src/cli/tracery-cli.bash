# SPDX-License-Identifier: MIT
# Bash completion for tracery-cli. Commands, options and choices come from its own help.

_tracery_cli() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words

  if ((COMP_CWORD == 1)); then
    words="$(LC_ALL=C "$program" --help | sed -En 's/^  ([a-z]+)  .*/\1/p') --help --version"
  elif [[ $current == -* ]]; then
    words=$(LC_ALL=C "$program" "$command" --help 2>/dev/null |
      sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$(LC_ALL=C "$program" "$command" --help 2>/dev/null |
      sed -En "s/^  $previous=([^ ]*\|[^ ]*).*/\1/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _tracery_cli tracery-cli
