import ast
import re
from dataclasses import replace
from pathlib import Path

import lexiscope_engine as lx
from lexiscope_engine.corpus import Document
from lexiscope_engine.curation.editing import set_cell
from lexiscope_engine.curation.selecting import subcorpus
from lexiscope_engine.methods import METHODS
from lexiscope_engine.paragraphs.models import about_corpus
from lexiscope_engine.paragraphs.references import BIBLIOGRAPHY, cited, with_references

CITATION = re.compile(r"[A-Z][\w-]+(?: et al\.)? \((?:19|20)\d\d[a-z]?\)")


def test_every_citation_in_the_source_has_a_reference():
    root, found = Path(__file__).parents[2], 0
    for path in [*root.glob("engine/**/*.py"), *root.glob("explorer/**/*.py")]:
        source = path.read_text("utf-8")
        if path.name == "references.py" or not re.search(r"\((19|20)\d\d[a-z]?\)", source):
            continue
        nodes = list(ast.walk(ast.parse(source)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                for citation in CITATION.findall(node.value):
                    assert any(key.endswith(citation) for key in cited(node.value)), (path.name, node.value)
                    found += 1
    assert found > 8
    assert all(cited(recipe.citation) for recipe in METHODS.values())


def test_each_reference_has_the_authors_and_year_of_its_key():
    for key, entry in BIBLIOGRAPHY.items():
        if dated := re.fullmatch(r"(.*?)(?: et al\.)? (\(\d{4}\))", key):
            assert re.match(".*".join(map(re.escape, [*re.split(", | and ", dated[1]), dated[2]])), entry)


def test_a_paragraph_ends_with_each_work_that_it_cites_once_and_in_order():
    text = "By Mantel (1967), GloVe (Pennington, Socher and Manning 2014), Fellbaum (1998) and Mantel (1967)."
    paragraph, heading, *entries = with_references(text).split("\n\n")
    assert (paragraph, heading) == (text, "References")
    assert [entry.split(",")[0] for entry in entries] == ["Fellbaum", "Mantel", "Pennington"]
    assert with_references("We counted.") == "We counted."


def test_the_paragraph_has_the_corpus_every_setting_the_seed_and_the_citations():
    texts = [
        (Document("a", 1850), "The 3 ships sail."),
        (Document("b"), "The sea is wide and ships sail it."),
    ]
    corpus = lx.Corpus.build("Letters", texts, lx.TextOptions(numbers="drop"))
    model = lx.train(replace(corpus, credit="An archive"), "svd", dimensions=2, seed=7)
    paragraph = lx.methods_paragraph(model)
    assert "Letters [An archive], holds 2 documents (1 from 1850, and 1 without a full year)" in paragraph
    assert "with 11 tokens of 8" in paragraph
    assert "lower-cased them and removed numbers." in paragraph
    assert "seed = 7" in paragraph
    assert model.recipe.citation in paragraph
    assert paragraph.endswith(BIBLIOGRAPHY["Levy, Goldberg and Dagan (2015)"])
    assert paragraph.count(" = ") == len(model.recipe.describe())


def test_every_text_option_that_is_changed_changes_the_paragraph():
    usual = lx.TextOptions(phrases=True, lemmas=True)
    corpus = lx.Corpus.of_texts("Die Brücke steht. שלום")
    others = {"numbers": "drop", "language": "German", "leave_out": "die", "spellings": "vnto=unto"}
    for name, value in usual.to_dict().items():
        other = (
            others[name] if isinstance(value, str) else not value if isinstance(value, bool) else value * 2
        )
        before = replace(usual, phrases=False) if name == "parts_of_speech" else usual
        texts = {
            about_corpus(replace(corpus, options=each)) for each in (before, replace(before, **{name: other}))
        }
        assert len(texts) == 2, name


def test_the_paragraph_tells_a_corpus_s_edits_and_the_conditions_that_chose_it():
    texts = [(Document(name, 1850, {"party": "Whig"}), f"Ships of {name}.") for name in "abc"]
    edited = set_cell(lx.Corpus.build("Speeches", texts), [2], "party", "Tory")
    paragraph = about_corpus(subcorpus(edited, "party=Whig"))
    assert "holds 2 documents" in paragraph
    assert f"We {edited.edits[0]}. It is limited to the documents whose party is “Whig”." in paragraph
    assert "and made 8 further edits." in about_corpus(replace(edited, edits=edited.edits * 20))


def test_a_model_from_another_version_keeps_its_corpus_and_saved_recipe():
    model = lx.train(lx.Corpus.of_texts("Ships sail far."), "count")
    paragraph = lx.methods_paragraph(replace(model, recipe=None, unknown_recipe={"method": "newer"}))
    assert re.search('holds 1 document.*Another version.*"newer"', paragraph)


def test_the_paragraph_of_loaded_vectors_names_their_source(tmp_path):
    (tmp_path / "old.vec").write_text("sea 1 2\n")
    assert "1 word in 2 dimensions, from old.vec" in lx.methods_paragraph(
        lx.read_vectors(tmp_path / "old.vec")
    )
