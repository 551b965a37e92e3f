import pickle
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

from privcore.formatting import listed
from privcore.language import english, said, speaking, tr
from scripts import update_translations


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_every_message_has_a_translation_with_the_same_placeholders():
    """If not, run scripts.update_translations, and fill in what it adds."""
    catalogue, faults = update_translations.load(), []
    for wanted in filter(lambda own: own.id, update_translations.template()):
        source = wanted.id[-1] if wanted.pluralizable else wanted.id
        found = catalogue.get(wanted.id)
        text = found and (found.string[0] if found.pluralizable else found.string)
        if not text or found.fuzzy or fields(text) != fields(source):
            faults.append(source)
    assert faults == []


def test_a_message_can_be_said_again_and_users_text_stays_as_it_is():
    names = listed(["Rows", "{x}", "c"])
    with speaking("zh"):
        assert (said(names), said("Rows"), tr("Rows")) == ("Rows、{x}和c", "Rows", "行数")
        assert english(tr("Rows")) == "Rows"
    assert names == pickle.loads(pickle.dumps(names)) == "Rows, {x} and c"


def test_each_thread_has_its_own_language():
    with speaking("zh"), ThreadPoolExecutor(1) as other:
        assert other.submit(tr, "Rows").result() == "Rows"
