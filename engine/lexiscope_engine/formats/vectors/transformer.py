"""The input embeddings of a transformer such as BERT or GPT-2, for the tokens that are whole words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.vocabulary import Vocabulary

TABLE = re.compile(r"(.*\.)?(word_embeddings?|wte|embed_tokens|embed_in|tok_embeddings|shared)\.weight")
_AT_ONCE = 2000


def is_model_folder(path: Path) -> bool:
    return path.is_dir() and any(path.glob("*.safetensors"))


def dimensions(folder: Path) -> int:
    with _table(folder) as table:
        return int(table.get_shape()[1])


def read_input_embeddings(folder: Path, progress: Progress) -> Embedding:
    """Return each word's row less the mean row.

    The rows share a large part that grows with a token's rarity. Left in, it makes rare tokens, such as
    years, the neighbours of everything.
    """
    progress.report("Reading the tokeniser")
    with _table(folder) as table:
        words = list(_whole_words(folder, progress.part(0, 0.7)).items())
        ids, (rows, columns) = np.array([token for _, token in words], np.int64), table.get_shape()
        matrix = np.full((len(ids), columns), np.nan, np.float32)
        for start in progress.part(0.7, 1).each("Reading vectors", range(0, rows, _AT_ONCE)):
            block = table[start : min(start + _AT_ONCE, rows)]
            block = block if isinstance(block, np.ndarray) else block.float().numpy()
            here = (ids >= start) & (ids < start + len(block))
            matrix[here] = block[ids[here] - start]
    if not words or not np.isfinite(matrix).all():
        raise LexiscopeError(f"The model in {folder} has no usable word vectors. Choose another.")
    vocabulary = Vocabulary(word for word, _ in words)
    matrix -= matrix.mean(axis=0, dtype=np.float64)
    return Embedding(vocabulary, matrix, folder.name, source=f"the centred input embeddings of {folder.name}")


@contextmanager
def _table(folder: Path) -> Iterator[Any]:
    """Yield the table of embeddings, unread, and explain whatever goes wrong while it is open."""
    from safetensors import safe_open

    try:
        for path in sorted(folder.glob("*.safetensors")):
            with safe_open(path, "np") as weights:
                name = next(filter(TABLE.fullmatch, weights.keys()), None)
                needs_torch = name and weights.get_slice(name).get_dtype() == "BF16"  # NumPy lacks the type.
            if name:
                with safe_open(path, "pt" if needs_torch else "np") as weights:
                    yield weights.get_slice(name)
                return
    except (Cancelled, MemoryError):
        raise
    except Exception as error:  # The tokenizers library raises plain Exception.
        cause = str(error).partition("\n")[0][:200]
        raise LexiscopeError(f"The model in {folder} is damaged ({cause}). Get another copy.") from error
    raise LexiscopeError(f"{folder} holds no text model in the safetensors format. Choose another folder.")


def _tokeniser(folder: Path) -> Any:
    if (folder / "tokenizer.json").is_file():
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    from transformers import AutoTokenizer  # It takes seconds to import, but knows the older layouts.

    return AutoTokenizer.from_pretrained(
        folder, local_files_only=True, trust_remote_code=False
    ).backend_tokenizer


def _whole_words(folder: Path, progress: Progress) -> dict[str, int]:
    """Return the words that come out as one token when they follow a space, with that token's id."""
    import regex

    tokeniser, letters = _tokeniser(folder), regex.compile(r"[\p{L}\p{M}\p{N}]+")
    tokeniser.no_padding()
    tokeniser.no_truncation()
    size, found = tokeniser.get_vocab_size(), {}
    for block in progress.blocks(size, _AT_ONCE, "Finding whole words"):
        for token in range(size)[block]:
            word = tokeniser.decode([token]).strip()
            ids = letters.fullmatch(word) and tokeniser.encode(f" {word}", add_special_tokens=False).ids
            if ids == [token]:
                found[word] = token
    # Ids follow frequency, except that the single characters of every script come first.
    return dict(sorted(found.items(), key=lambda item: len(item[0]) == 1))
