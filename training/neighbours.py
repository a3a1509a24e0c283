"""List each word's nearest words by all-MiniLM-L6-v2. Needs `pip install sentence-transformers`."""

import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer

SOURCE = Path(__file__).resolve().parents[1] / "src"
sys.path.insert(0, str(SOURCE))

from cuecard.base import files  # noqa: E402
from cuecard.search import terms  # noqa: E402
from cuecard.search.vocabulary import STOP  # noqa: E402

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# Its vocabulary keeps capitals, which tells ordinary words from names.
CASED = "google-bert/bert-base-cased"
COMMONEST_TOKENS, ON_TOPIC, LEAST_COSINE, MOST_NEIGHBOURS = 20_000, 0.5, 0.45, 15


def vocabulary(glossary):
    """Return the commonest English words and the glossary's, one form of each."""
    tokens = AutoTokenizer.from_pretrained(CASED).convert_ids_to_tokens(range(COMMONEST_TOKENS))
    forms = {}
    for word in [*tokens, *glossary]:
        if word.isascii() and word.isalpha() and word.islower() and word[2:] and word not in STOP:
            forms.setdefault(terms.uninflected(word), word)
    return sorted(forms.values())


def lines(model):
    glossary = terms.words(files.packaged("search", "glossary.txt"))
    words, topical = vocabulary(glossary), set(map(terms.uninflected, glossary))
    vectors = model.encode(words, convert_to_tensor=True, normalize_embeddings=True)
    # What all single words have in common says nothing of their meaning.
    vectors = vectors - vectors.mean(0)
    cosines = model.similarity(vectors, vectors)
    # Words far from anything in the glossary would only make the table larger.
    kept = cosines[:, [terms.uninflected(w) in topical for w in words]].amax(1) > ON_TOPIC
    words = [word for word, is_kept in zip(words, kept) if is_kept]
    nearest = cosines[kept][:, kept].topk(MOST_NEIGHBOURS + 1)
    for word, values, places in zip(words, nearest.values.tolist(), nearest.indices.tolist()):
        if near := [words[n] for cosine, n in zip(values, places) if cosine > LEAST_COSINE][1:]:
            yield f"{terms.uninflected(word)}: {' '.join(near)}\n"


if __name__ == "__main__":
    head = f"# Made by training/neighbours.py from {MODEL} (Apache-2.0).\n"
    text = "".join([head, *lines(SentenceTransformer(MODEL))])
    (SOURCE / "cuecard/search/neighbours.txt").write_bytes(text.encode())
