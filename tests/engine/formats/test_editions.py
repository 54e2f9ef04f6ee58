"""TEI: works, plays and sittings."""

import pytest

from document_files import counts, dates, field, notices, read, sentences, skipped, tei, texts, write
from lexiscope_engine.formats.documents import ImportOptions, read_corpus
from lexiscope_engine.formats.documents.preview import Previewer
from lexiscope_engine.text.languages import stop_words
from lexiscope_engine.text.options import TextOptions

SITTING = tei(
    """<div><head>Questions</head><note type="speaker">THE CHAIR:</note>
    <u who="#ada" ana="#chair topic:ports"><seg>Order.<kinesic><desc>Applause</desc></kinesic></seg>
    <seg>Go on<note>Uproar</note> now.</seg></u><u who="#bo" ana="#regular"><seg>Thanks.</seg></u></div>""",
    '<setting><date when="{}"/></setting>',
)
PEOPLE = """<listPerson xmlns="http://www.tei-c.org/ns/1.0"><person xml:id="ada">
    <persName><forename>First</forename><surname>Member</surname></persName><sex value="F"/>
    <affiliation ref="#house" role="member"/><affiliation ref="#old" role="member" to="2019-06"/>
    <affiliation ref="#new" role="member" from="2019-07-01"/></person></listPerson>"""
PARTIES = """<listOrg xmlns="http://www.tei-c.org/ns/1.0"><org xml:id="house" role="parliament"/>
    <org xml:id="old" role="politicalParty"><orgName>Old Party</orgName><orgName full="abb">OP</orgName></org>
    <org xml:id="new" role="parliamentaryGroup"><orgName>New Group</orgName></org></listOrg>"""
PLAY = tei(
    """<castList><castItem>Pilot</castItem></castList>
    <sp who="#p"><speaker>PILOT</speaker><l><label type="milestone">verse 1</label>The tide</l>
    <stage>aside</stage><l>rose.<note>gloss</note></l></sp>"""
)


def test_a_sitting_is_its_speeches_with_the_party_of_their_day(tmp_path):
    files = {f"2019/{day}.xml": SITTING.format(day) for day in ("2019-06-30", "2019-07-01")}
    corpus = read_corpus(write(tmp_path, files | {"X-listPerson.xml": PEOPLE, "X-listOrg.xml": PARTIES}))
    assert texts(corpus)[:2] == ["Order.\n\nGo on now.", "Thanks."]
    assert dates(corpus) == ["2019-06-30"] * 2 + ["2019-07-01"] * 2
    assert field(corpus, "speaker") == ["First Member", "bo"] * 2
    assert field(corpus, "role") == ["chair", "regular"] * 2
    assert field(corpus, "party") == ["OP", None, "New Group", None]


def test_a_sitting_can_be_kept_whole(tmp_path):
    corpus = read(tmp_path, "a.xml", SITTING.format("2019-06-30"), document_per="file")
    assert (dates(corpus), field(corpus, "speaker"), corpus.size) == (["2019-06-30"], [None], 5)


def test_a_book_that_quotes_a_turn_is_no_sitting(tmp_path):
    body = '<p>The tide rose over the wall.</p><u who="#a">No.</u>'
    assert texts(read(tmp_path, "a.xml", tei(body))) == ["The tide rose over the wall.\n\nNo."]


def test_plain_sittings_take_their_speakers_from_the_table_beside_them(tmp_path):
    header = "Text_ID\tID\tDate\tSpeaker_role\tSpeaker_party\tSpeaker_name\n"
    files = {
        "ParlaMint-XX_1.txt": "ParlaMint-XX_1.u1\tOrder. [[Uproar]]\nParlaMint-XX_1.u2\tThanks.\n",
        "ParlaMint-XX_1-meta.tsv": f"{header}x\tParlaMint-XX_1.u2\t2019-06-30\tMembro\tOP\tMember\n",
        "ParlaMint-XX_1-meta-en.tsv": f"{header}x\tParlaMint-XX_1.u2\t2019-06-30\tRegular\t-\tMember\n",
    }
    corpus = read_corpus(write(tmp_path, files))
    assert (texts(corpus), dates(corpus)) == (["Order.", "Thanks."], ["", "2019-06-30"])
    assert [field(corpus, name)[1] for name in ("speaker", "role", "party")] == ["Member", "Regular", None]


@pytest.mark.parametrize(
    ("include", "more"),
    [
        ("", ""),
        ("notes", "gloss"),
        ("Speakers, directions", "pilot aside"),
        ("all", "pilot aside gloss verse 1"),
    ],
)
def test_what_is_not_the_text_is_listed_and_can_be_included(tmp_path, include, more):
    corpus = read(tmp_path, "a.xml", PLAY, include=include)
    assert set(counts(corpus)) == {"the", "tide", "rose", *more.split()}
    assert ("Speaker labels" in skipped(corpus)) == ("pilot" not in more)


def bibl(kind, year):
    return f'<bibl type="{kind}"><date>{year}</date></bibl>'


@pytest.mark.parametrize(
    ("header", "date", "source"),
    [
        (
            bibl("digitalSource", 2008) + bibl("printSource", 1910) + bibl("firstEdition", 1851),
            "1851",
            "first edition",
        ),
        (bibl("digitalSource", 2008) + bibl("printSource", 1910), "1910", "source edition"),
        (bibl("digitalSource", 2008), "", ""),
        (
            '<event type="print" when="1798"/><event type="premiere" when="1796"/>',
            "1796",
            "first performance",
        ),
        (
            '<event type="print" when="1798"/><event type="written" notAfter="1770"/>',
            "1770",
            "date of writing",
        ),
        ('<correspAction type="sent"><date when="1851-05-03"/></correspAction>', "1851-05-03", "date sent"),
    ],
)
def test_the_date_is_that_of_the_work_not_of_its_copy(tmp_path, header, date, source):
    document = read(tmp_path, "a.xml", tei("<p>Tide</p>", f"<sourceDesc>{header}</sourceDesc>")).documents[0]
    assert (document.date, document.date_from) == (date, source)


def test_a_first_edition_beats_the_file_name_and_the_conflict_is_reported(tmp_path):
    corpus = read(
        tmp_path, "1910.xml", tei("<p>Tide</p>", f"<sourceDesc>{bibl('firstEdition', 1851)}</sourceDesc>")
    )
    assert dates(corpus) == ["1851"]
    assert "1910.xml (first edition: 1851; file name: 1910)" in notices(tmp_path)


def test_a_word_stays_whole_across_a_line_a_page_or_a_gap(tmp_path):
    body = """<p>govern-<lb/> <pb/><fw>12</fw>ment har<gap extent="1 letter"><desc>•</desc></gap>our
        one<gap extent="2 words"/>two an<g ref="char:EOLhyphen"/>chor</p>"""
    assert list(sentences(read(tmp_path, "a.xml", tei(body)))) == ["government har\ufffdour one two anchor"]


def test_tagged_words_keep_their_lemmas_and_tags(tmp_path):
    body = """<p><s><w lemma="saw" msd="UPosTag=NOUN|Number=Plur">Saws</w>
        <w lemma="cut" pos="VERB" join="right">cut</w><pc>.</pc></s>
        <s><w>del<w norm="de" lemma="de" pos="ADP"/><w norm="el" lemma="el" pos="DET"/></w></s></p>"""
    corpus = read(tmp_path, "a.xml", tei(body), TextOptions(lemmas=True, parts_of_speech=True))
    assert sentences(corpus) == ["saw_NOUN cut_VERB", "de_ADP el_DET"]
    assert texts(corpus)[0].startswith("Saws cut.")


def test_the_language_is_guessed_alike_with_or_without_a_preview(tmp_path):
    path = write(tmp_path, {"a.txt": " ".join(sorted(stop_words("French")))})
    assert read_corpus(path).options.language == Previewer(path).preview(ImportOptions()).language == "French"
    assert read_corpus(path, language_chosen=True).options.language == "English"


def test_a_declared_language_is_believed_unless_one_was_chosen(tmp_path):
    path = write(tmp_path, {"a.xml": tei("<p>Häuser</p>", '<langUsage><language ident="deu"/></langUsage>')})
    assert read_corpus(path, TextOptions(lower_case=False)).options.language == "German"
    assert read_corpus(path, TextOptions(language="Dutch")).options.language == "Dutch"
    assert read_corpus(path, None, ImportOptions(), language_chosen=True).options.language == "English"
