"""The interactive prompt: a sentence is translated, and a `:command` changes how."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import (
    CompleteEvent,
    Completer,
    Completion,
    DummyCompleter,
    PathCompleter,
    WordCompleter,
)
from prompt_toolkit.document import Document
from prompt_toolkit.output import create_output

from nmt.cli.console import tell
from nmt.cli.formats import one_line
from nmt.cli.loading import languages_of, load_glossary
from nmt.config.request import Request
from nmt.errors import UserError

if TYPE_CHECKING:
    from nmt.translator import Translator

# A Chinese input method types the wide colon. An emoticon such as `:)` or `:D` is left as text.
_COMMAND = re.compile(r"[:：/]([a-z]+)(?:[\s=]+(.*))?")
_HINT = ":help lists the commands, and Ctrl-D leaves."


class Command(NamedTuple):
    argument: str
    purpose: str
    run: Callable[[str], None]


class CommandCompleter(Completer):
    """NestedCompleter does not take a colon as part of a word."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = WordCompleter([f":{name}" for name in names], WORD=True)
        self._arguments = {
            ":glossary": PathCompleter(expanduser=True),
            ":mode": WordCompleter(["strict", "hints"]),
        }

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        name, space, argument = document.text_before_cursor.partition(" ")
        if not space:
            return self._names.get_completions(document, event)
        completer = self._arguments.get(name, DummyCompleter())
        return completer.get_completions(Document(argument), event)


class Prompt:
    def __init__(self, translator: "Translator", request: Request) -> None:
        self._translator = translator
        self._request = request
        self._languages = languages_of(translator)
        self._commands = {
            "beam": Command("N", "search with a beam of N; 1 is greedy", self._set_beam),
            "nbest": Command("N", "show the N best translations, with scores", self._set_nbest),
            "glossary": Command("FILE|off", "use a glossary, or none", self._set_glossary),
            "mode": Command("strict|hints", "whether terms must be used", self._set_mode),
            "help": Command("", "show this, and the settings", self._show_help),
            "quit": Command("", "leave, as Ctrl-D does", _quit),
        }

    def run(self) -> None:
        # The history stays in memory: what people translate is often private.
        session: PromptSession[str] = PromptSession(
            f"{self._languages[0]}> ",
            completer=CommandCompleter(self._commands),
            complete_while_typing=False,
            output=create_output(sys.stderr),  # stdout holds translations only, here too
        )
        tell("Translating {} to {}. ".format(*self._languages) + _HINT)
        while True:
            try:
                self.answer(session.prompt())
            except UserError as error:
                tell(f"Error: {error}")
            except KeyboardInterrupt:  # drops a line or its translation; on an empty line, leaves
                if not session.default_buffer.text:
                    return
            except EOFError:
                return

    def answer(self, entry: str) -> None:
        if not (match := _COMMAND.fullmatch(entry.strip())):
            self._translate(entry)
        elif command := self._commands.get(match[1]):
            command.run(match[2] or "")
        else:
            raise UserError(f"There is no command :{match[1]}. {_HINT}")

    def _translate(self, entry: str) -> None:
        if not entry.strip():
            return
        # Pasted text arrives as one entry, with its line ends.
        for translation in self._translator.translate(entry.split("\n"), **vars(self._request)):
            if self._request.nbest == 1 or not translation.text:
                print(one_line(translation.text), flush=True)
            else:
                for rank, one in enumerate(translation.nbest, 1):
                    print(f"{rank:2}. {one.score:7.3f}  {one_line(one.text)}", flush=True)
            if translation.cut_off:
                tell("Warning: the translation was cut off at the length limit.")

    def _set_beam(self, argument: str) -> None:
        beam = _count(argument, "beam")
        self._change(beam=beam, nbest=min(beam, self._request.nbest))

    def _set_nbest(self, argument: str) -> None:
        nbest = _count(argument, "nbest")
        self._change(nbest=nbest, beam=max(nbest, self._request.beam))

    def _set_glossary(self, argument: str) -> None:
        name = argument.strip("'\"")  # a terminal quotes a file that is dropped on it
        if not name:
            raise UserError("Name a file, as in :glossary terms.tsv, or type :glossary off.")
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on `~typo`)
        self._change(glossary=None if name == "off" else load_glossary(path, *self._languages))

    def _set_mode(self, argument: str) -> None:
        if argument not in ("strict", "hints"):
            raise UserError("Type :mode strict or :mode hints.")
        self._change(glossary_mode=argument)

    def _show_help(self, _: str) -> None:
        for name, command in self._commands.items():
            tell(f"  {f':{name} {command.argument}':<22}{command.purpose}")
        tell("  Up and Down recall earlier lines, Ctrl-R searches them, and Tab completes.")
        self._change()

    def _change(self, **settings: Any) -> None:
        request = self._request = replace(self._request, **settings)
        glossary = "off" if request.glossary is None else request.glossary_mode
        tell(f"beam {request.beam}, nbest {request.nbest}, glossary {glossary}")


def _count(argument: str, name: str) -> int:
    try:
        return int(argument)
    except ValueError:
        raise UserError(f":{name} takes a whole number, as in :{name} 3.") from None


def _quit(_: str) -> None:
    raise EOFError
