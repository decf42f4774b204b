"""Writes a Help as completion for bash, zsh and fish."""

from __future__ import annotations

import re
from collections.abc import Iterator
from shlex import quote

from help_text import Flag, Help


def flags_by_command(help: Help) -> dict[str, list[Flag]]:
    """The key "*" comes last. A command with a table of its own may take the general options too."""
    general = help.flags()
    own = {word: list({flag.name: flag for flag in general + command.flags()}.values())
           for word, command in help.commands.items()}
    return own | {"*": general}


BASH = """\
_{program}() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} words
    # Bash cuts --flag=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $flag == = ]]; then
        flag=${{COMP_WORDS[COMP_CWORD - 2]}}
    fi
    COMPREPLY=()
    case $flag in
{values}
    *)
        if [[ $word == -* ]]; then
            case ${{COMP_WORDS[1]}} in
{flags}
            esac
        elif ((COMP_CWORD == 1)) && [[ $word ]]; then
            words={commands}
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    [[ ${{COMPREPLY[*]}} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}}
# Where there is no other match, "default" offers files.
complete -o default -F _{program} {program}"""


def bash(help: Help) -> Iterator[str]:
    tables = flags_by_command(help)
    every_flag = {flag.name: flag for flags in tables.values() for flag in flags}
    values = [f"    {flag.name}) words={quote(' '.join(flag.choices))} ;;" for flag in every_flag.values()
              if flag.choices]
    names = [f"            {word}) words={quote(' '.join(flag.name + flag.joint.strip() for flag in flags))} ;;"
             for word, flags in tables.items()]
    yield BASH.format(program=help.program, values="\n".join(values), flags="\n".join(names),
                      commands=quote(" ".join(help.command_words())))


def zsh_escape(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text)


def zsh_spec(flag: Flag) -> str:
    action = f"({' '.join(flag.choices)})" if flag.choices else "_files" if flag.takes_path else " "
    value = f":{zsh_escape(flag.value)}:{action}" if flag.value else ""
    return quote(f"*{flag.name}{flag.joint.strip()}[{zsh_escape(flag.text)}]{value}")


def zsh(help: Help) -> Iterator[str]:
    yield from (f"#compdef {help.program}", "local -a specs", "case $words[2] in")
    for word, flags in flags_by_command(help).items():
        yield from (f"{word}) specs=(", *(f"    {zsh_spec(flag)}" for flag in flags), ") ;;")
    yield "esac"
    if commands := " ".join(help.command_words()):
        yield f"""specs+=('1: :_alternative "commands:command:({commands})" files:file:_files' '*:file:_files')"""
    yield "_arguments -S $specs"


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def fish_spec(flag: Flag) -> str:
    kind = "-l" if flag.name.startswith("--") else "-o"  # with -s, fish would offer to join -O and -h
    value = (f" -x -a {fish_quote(' '.join(flag.choices))}" if flag.choices else " -r" if flag.takes_path
             else " -x" if flag.value else "")
    return f"{kind} {flag.name.lstrip('-')}{value} -d {fish_quote(flag.text)}"


def fish(help: Help) -> Iterator[str]:
    start = f"complete -c {help.program}"
    yield from (f"{start} -n __fish_is_first_arg -a {word} -d {fish_quote(text)}"
                for word, text in help.command_words().items())
    yield from (f"{start} {fish_spec(flag)}" for flag in help.flags())
    for word, command in help.commands.items():
        yield from (f"{start} -n '__fish_seen_subcommand_from {word}' {fish_spec(flag)}" for flag in command.flags())
