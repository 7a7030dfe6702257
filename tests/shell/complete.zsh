# Types each argument and a tab into an interactive zsh, and prints a line of the words that it offers.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; bindkey -e; unsetopt auto_list'
zpty -w shell 'compadd() {
    local -a found
    if [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]]; then builtin compadd "$@"; return; fi
    builtin compadd -A found "$@"; print -rn -- "$found " >>offered; builtin compadd "$@"
}'
zpty -w shell 'offer() { zle complete-word; print >>offered; BUFFER=; print fin""ished }; zle -N offer; bindkey "^I" offer'
zpty -w shell 'print sta""rted'
zpty -r shell output '*started*'
for line; do
    zpty -w -n shell "$line"$'\t'
    zpty -r shell output '*finished*'
done
zpty -d shell
cat offered
