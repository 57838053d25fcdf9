"""The interactive prompt: a sentence is translated, and a `:command` changes how."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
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

from nmt.cli.alignments import check_svg_name, save_alignments, show_alignments
from nmt.cli.console import tell
from nmt.cli.directions import Directions, GlossaryFile
from nmt.cli.formats import printable_line
from nmt.cli.streams import each_in_its_language
from nmt.config.request import Request
from nmt.errors import UserError

if TYPE_CHECKING:
    from nmt.translator import Translation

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
            ":align": PathCompleter(expanduser=True),
            ":mode": WordCompleter(["strict", "hints"]),
        }

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        name, space, argument = document.text_before_cursor.partition(" ")
        if not space:
            return self._names.get_completions(document, event)
        completer = self._arguments.get(name, DummyCompleter())
        return completer.get_completions(Document(argument), event)


class Prompt:
    def __init__(self, directions: Directions, request: Request) -> None:
        self._directions = directions
        self._request = request
        self._last: list[tuple[str | None, list[str]]] = []  # the last entry, for :align
        self._commands = {
            "beam": Command("N", "search with a beam of N; 1 is greedy", self._set_beam),
            "nbest": Command("N", "show the N best translations, with scores", self._set_nbest),
            "glossary": Command("FILE|off", "use a glossary, or none", self._set_glossary),
            "mode": Command("strict|hints", "whether terms must be used", self._set_mode),
            "align": Command("[FILE.svg]", "show or draw where the model last looked", self._align),
            "src": Command("en|zh|auto", "set the source language, or guess it", self._set_src),
            "help": Command("", "show this, and the settings", self._show_help),
            "quit": Command("", "leave, as Ctrl-D does", _quit),
        }

    def run(self) -> None:
        directions = self._directions
        directions.translator(directions.sources[0])  # so that the first line need not wait
        # The history stays in memory: what people translate is often private.
        session: PromptSession[str] = PromptSession(
            lambda: f"{'/'.join(directions.sources)}> ",
            completer=CommandCompleter(self._commands),
            complete_while_typing=False,
            output=create_output(sys.stderr),  # stdout holds translations only, here too
        )
        way = "{0} to {1}, and {1} to {0}" if directions.guesses else "{0} to {1}"
        tell(f"Translating {way.format(*directions.languages)}. {_HINT}")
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
        lines = [[line] for line in entry.split("\n")]
        self._last = list(each_in_its_language(lines, self._directions))
        for translation in self._translations(self._request):
            if self._request.nbest == 1 or not translation.text:
                print(printable_line(translation.text), flush=True)
            else:
                for rank, one in enumerate(translation.nbest, 1):
                    print(f"{rank:2}. {one.score:7.3f}  {printable_line(one.text)}", flush=True)
            if translation.cut_off:
                tell("Warning: the translation was cut off at the length limit.")
            show_alignments(translation.alignments)

    def _translations(self, request: Request) -> Iterator["Translation"]:
        for src, lines in self._last:
            yield from self._directions.translate(lines, src, request)

    def _align(self, argument: str) -> None:
        if not self._last:
            raise UserError("Translate a sentence first, and then type :align.")
        if argument:
            check_svg_name(_path(argument))
        translations = self._translations(replace(self._request, alignments=True))
        alignments = [each for translation in translations for each in translation.alignments]
        if argument:
            save_alignments(_path(argument), alignments)
            tell(f"The picture is in {_path(argument)}.")
        elif alignments:
            show_alignments(alignments)
        else:
            raise UserError("There is nothing to show: the text has no words to translate.")

    def _set_src(self, argument: str) -> None:
        if not argument:
            raise UserError("Name a language, as in :src zh, or type :src auto.")
        self._directions.choose(None if argument == "auto" else argument)

    def _set_beam(self, argument: str) -> None:
        beam = _count(argument, "beam")
        self._change(beam=beam, nbest=min(beam, self._request.nbest))

    def _set_nbest(self, argument: str) -> None:
        nbest = _count(argument, "nbest")
        self._change(nbest=nbest, beam=max(nbest, self._request.beam))

    def _set_glossary(self, argument: str) -> None:
        if not argument:
            raise UserError("Name a file, as in :glossary terms.tsv, or type :glossary off.")
        self._directions.use_glossary(None if argument == "off" else GlossaryFile(_path(argument)))
        self._change()

    def _set_mode(self, argument: str) -> None:
        self._change(glossary_mode=argument)

    def _show_help(self, _: str) -> None:
        for name, command in self._commands.items():
            tell(f"  {f':{name} {command.argument}':<22}{command.purpose}")
        tell("  Up and Down recall earlier lines, Ctrl-R searches them, and Tab completes.")
        self._change()

    def _change(self, **settings: Any) -> None:
        request = self._request = replace(self._request, **settings)
        glossary = request.glossary_mode if self._directions.has_glossary else "off"
        tell(f"beam {request.beam}, nbest {request.nbest}, glossary {glossary}")


def _path(argument: str) -> Path:
    name = argument.strip("'\"")  # a terminal quotes a file that is dropped on it
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on `~typo`)


def _count(argument: str, name: str) -> int:
    try:
        return int(argument)
    except ValueError:
        raise UserError(f":{name} takes a whole number, as in :{name} 3.") from None


def _quit(_: str) -> None:
    raise EOFError
