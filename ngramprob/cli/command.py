"""What every command has in common, and how options reach it.

A *bundle* is a group of options that reaches the command as one ready object.
"""

import inspect
from collections import Counter
from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any

import click

from ngramprob.core.errors import InputError

type Function = Callable[..., Any]
type Decorator = Callable[[Function], Function]

_MIX_ADVICE = " To interpolate models, use: ngramprob mix A B -o mixed.ngp."


class Heading(Enum):
    OWN = "Options"
    NAMING = "Naming words"
    TOKENS = "Tokens and sentences"
    CHOOSING = "Choosing text"
    READING = "Reading files"
    ARPA = "ARPA models"
    MACHINE = "Memory and cores"
    OUTPUT = "Output"


class Setting(click.Option):
    """An option whose text names no data, so that a later value may override an earlier one."""


class Command(click.Command):
    memory_advice = "Raise the limit on this process, or ask about less at a time."

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            if out := ctx.meta.get("output"):
                out.finish(ctx.params.get("path"))
        except MemoryError:
            raise InputError(f"Out of memory. {self.memory_advice}") from None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The command's own options, and then the shared ones under their headings."""
        records: dict[Heading, list[tuple[str, str]]] = {heading: [] for heading in Heading}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                own = Heading.OUTPUT if param.name == "help" else Heading.OWN
                records[getattr(param, "heading", own)].append(record)
        for heading, listed in records.items():
            if listed:
                with formatter.section(heading.value):
                    formatter.write_dl(listed, col_max=24)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = self._with_dashes_as_words(ctx, args)
        if not ctx.resilient_parsing:
            self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Of two files, fields or labels, click would keep the last without a word."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for param, times in Counter(given).items():
            is_text = param.type is click.STRING or isinstance(param.type, click.Path)
            if times > 1 and is_text and not (param.multiple or isinstance(param, Setting)):
                name = " / ".join(param.opts)
                advice = _MIX_ADVICE if "--model" in param.opts else ""
                raise click.UsageError(
                    f"{name} takes one value, and was given {times}.{advice}", ctx
                )

    def _with_dashes_as_words(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--` is a frequent token in novels, so among a query's words it is one of them.

        Before the first word, and with something after it, it ends the options as usual.
        """
        if "--" in args and any(param.name == "words" for param in self.params):
            first = args.index("--")
            ctx.resilient_parsing, resilient = True, ctx.resilient_parsing
            earlier = self.make_parser(ctx).parse_args(args[:first])[0].get("words")
            ctx.resilient_parsing = resilient
            rest = args[first + 1 :]
            is_option = bool(rest) and any(rest[0] in param.opts for param in self.params)
            if (isinstance(earlier, tuple) and earlier) or not rest or is_option:
                args = [" --" if arg == "--" else arg for arg in args]
            elif not rest[0].startswith("-"):
                ctx.meta["note"] = (
                    "The leading -- ended the options. For the token, write it twice."
                )
        return args


def command(
    *decorators: Decorator, name: str | None = None, memory_advice: str | None = None
) -> Callable[[Function], click.Command]:
    """Make a command with these options. The last paragraph of its docstring is examples."""

    def decorate(function: Function) -> click.Command:
        text, _, examples = inspect.cleandoc(function.__doc__ or "").rpartition("\n\n")
        epilog = "\b\nExamples:\n  " + examples.replace("\n", "\n  ")
        made = click.command(name, cls=Command, help=text, epilog=epilog)(
            group(*decorators)(function)
        )
        made.memory_advice = memory_advice or made.memory_advice
        return made

    return decorate


def group(*decorators: Decorator) -> Decorator:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def under(heading: Heading, *options: Decorator) -> Decorator:
    """Options that `-h` lists under a heading, unless they have one already."""

    def decorate(function: Any) -> Function:
        earlier = len(getattr(function, "__click_params__", ()))
        function = group(*options)(function)
        for param in function.__click_params__[earlier:]:
            vars(param).setdefault("heading", heading)
        decorated: Function = function
        return decorated

    return decorate


def refuse_unless(is_of_use: object, reason: str, *names: str | Heading) -> None:
    """Refuse these options, or all under a heading, if they were typed and would be ignored."""
    ctx = click.get_current_context()
    for param in () if is_of_use else ctx.command.params:
        is_named = any(name in names for name in (*param.opts, getattr(param, "heading", None)))
        source = ctx.get_parameter_source(param.name or "")
        if is_named and source is click.core.ParameterSource.COMMANDLINE:
            raise InputError(f"{param.opts[0]} {reason}.")


def bundle(name: str, make: Function, *options: Decorator) -> Decorator:
    """Pass `name=make(...)` to a command in place of the options that `make` takes."""
    taken = make.__code__.co_varnames[: make.__code__.co_argcount]

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(**values: Any) -> Any:
            values[name] = make(**{key: values.pop(key) for key in taken if key in values})
            return function(**values)

        return group(*options)(call)

    return decorate
