"""Writes a Program as completion for bash, zsh and fish."""

from __future__ import annotations

import re
from collections.abc import Iterator
from shlex import quote

from flag_tables import Command, Flag, Program

PATHS = ("FILE", "DIR", "OUT", "PAGE")


def flags_of(command: Command) -> list[Flag]:
    """A pattern such as -WCODE cannot be completed."""
    return [flag for flag in command.flags if not flag.value or flag.term != flag.name + flag.value]


def flags_by_case(program: Program) -> dict[str, list[Flag]]:
    """The main command is the case "*", which must come last."""
    return {command.name or "*": flags_of(command) for command in reversed(program.commands)}


def stem(flag: Flag) -> str:
    return f"{flag.name}=" if flag.term.startswith(f"{flag.name}=") else flag.name


def needs_value(flag: Flag) -> bool:
    return bool(flag.value) and not flag.term.startswith(f"{flag.name}[")


def command_words(program: Program) -> str:
    return " ".join(command.name for command in program.commands[1:])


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


def bash(program: Program) -> Iterator[str]:
    tables = flags_by_case(program)
    every_flag = {flag.name: flag for flags in tables.values() for flag in flags}
    values = [f"    {flag.name}) words={quote(' '.join(flag.choices))} ;;" for flag in every_flag.values()
              if flag.choices]
    names = [f"            {word}) words={quote(' '.join(map(stem, flags)))} ;;"
             for word, flags in tables.items()]
    yield BASH.format(program=program.name, values="\n".join(values), flags="\n".join(names),
                      commands=quote(command_words(program)))


def zsh_escape(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text)


def zsh_spec(flag: Flag) -> str:
    action = f"({' '.join(flag.choices)})" if flag.choices else "_files" if flag.value in PATHS else " "
    value = f":{zsh_escape(flag.value)}:{action}" if needs_value(flag) else ""
    return quote(f"*{stem(flag)}[{zsh_escape(flag.text)}]{value}")


def zsh(program: Program) -> Iterator[str]:
    yield from (f"#compdef {program.name}", "local -a specs", "case $words[2] in")
    for word, flags in flags_by_case(program).items():
        yield from (f"{word}) specs=(", *(f"    {zsh_spec(flag)}" for flag in flags), ") ;;")
    yield "esac"
    if commands := command_words(program):
        yield f"""specs+=('1: :_alternative "commands:command:({commands})" files:file:_files' '*:file:_files')"""
    yield "_arguments -S $specs"


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def fish_spec(flag: Flag) -> str:
    kind = "-l" if flag.name.startswith("--") else "-o"  # with -s, fish would offer to join -O and -h
    value = (f" -x -a {fish_quote(' '.join(flag.choices))}" if flag.choices else " -r" if flag.value in PATHS
             else " -x" if needs_value(flag) else "")
    return f"{kind} {flag.name.lstrip('-')}{value} -d {fish_quote(flag.text)}"


def fish(program: Program) -> Iterator[str]:
    start = f"complete -c {program.name}"
    for command in program.commands:
        if command.name:
            yield f"{start} -n __fish_is_first_arg -a {command.name} -d {fish_quote(command.summary)}"
        condition = (f" -n '__fish_seen_subcommand_from {command.name}'" if command.name
                     else f" -n 'not __fish_seen_subcommand_from {command_words(program)}'" if program.commands[1:]
                     else "")
        yield from (f"{start}{condition} {fish_spec(flag)}" for flag in flags_of(command))
