"""How texts were searched and compared."""

from lexiscope_engine.analysis.discourse.breakdown import Limits
from lexiscope_engine.analysis.documents.pair import RARITY, TextPair
from lexiscope_engine.analysis.documents.search import RUN, Match
from lexiscope_engine.analysis.documents.space import DocumentMap
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.maps import about_layout
from lexiscope_engine.paragraphs.models import about_corpus, about_model, program
from lexiscope_engine.paragraphs.words import about_tfidf
from lexiscope_engine.wording import counted, quoted

_BY_SENTENCE = "tf-idf vectors [Spärck Jones (1972)], with each sentence of {} as a document for idf"


def about_search(query: str, searched: Corpus, limits: Limits, near: str = "") -> str:
    documents = _documents(searched, limits)
    return f"In {program()}, we searched {documents} for “{query}”{near}, within single sentences."


def about_limits(part: Corpus, limits: Limits) -> str:
    """Return a sentence, with a space before it, or nothing if the whole corpus was counted."""
    return f" We counted only {_documents(part, limits)}." if limits != Limits() else ""


def _documents(part: Corpus, limits: Limits) -> str:
    return f"the {counted(len(part.selection), 'document')}{limits.words} ({counted(part.size, 'token')})"


def about_document_map(corpus: Corpus, found: DocumentMap) -> str:
    points, total = counted(len(found.drawn), "document"), len(corpus.selection)
    if found.projection is None:
        return (
            f"In {program()}, we placed {points} by their raw counts of {quoted(found.words.words)}, and "
            "compared them by the cosine of those two counts alone."
        )
    points += f", drawn evenly from the {total:,}" * (len(found.drawn) < total)
    return (
        f"In {program()}, we compared documents by the cosine of their vectors of {about_tfidf(total)}. "
        f"{about_layout(found.projection, points)}"
    )


def about_closest(corpus: Corpus, best: Match | None) -> str:
    how = (
        f"In {program()}, we sought the passages closest to a given one. Stretches of text that held most of "
        "its rare words and pairs of words were ranked by the sum of two figures: the cosine of their "
        f"{_BY_SENTENCE.format('the corpus')}; and the share of the given words that stand in a run of {RUN} "
        "or more which the passage also has."
    )
    if best is None:
        return how
    name = corpus.documents[int(corpus.text.document_of(best.start))].name
    return f"{how} For the closest, in {name}, they were {best.cosine:.2f} and {best.wording:.0%}."


def about_two_texts(pair: TextPair, corpus: Corpus | None, model: Embedding | None) -> str:
    parts = [about_model(model)] if model is not None and pair.embeddings is not None else []
    if corpus is not None and not (parts and model is not None and model.corpus is corpus):
        parts.insert(0, about_corpus(corpus))
    sizes = " and ".join(f"{len(text.words):,}" for text in pair.texts)
    parts.append(
        f"In {program()}, we compared two passages, of {sizes} tokens. They share {pair.shared:,} of their "
        f"{counted(pair.distinct, 'distinct word')}, a Jaccard coefficient of {pair.overlap:.2f}."
    )
    if corpus is not None and pair.tfidf is not None:
        parts.append(f"The cosine of their {_BY_SENTENCE.format(corpus.name)}, is {pair.tfidf:.2f}.")
    if pair.embeddings is not None:
        parts.append(
            "The cosine of their mean unit word vectors, with common words counting less and the average "
            f"word taken away [after Arora, Liang and Ma (2017)], is {pair.embeddings:.2f}. Different words "
            f"were linked if at most {RARITY:.0%} of a sample of the model’s pairs of words were as close."
        )
    parts.append(
        "Words that were left over were linked where Open English WordNet relates them "
        "[McCrae, Rademaker, Bond, Rudnicka and Fellbaum (2019)]."
    )
    return " ".join(parts)
