"""The tools that whowrote is measured against, each in its fastest form."""

import re
import tempfile
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

TOKEN = r"\w+|[^\w\s]"


def best_of(scores: np.ndarray, top: int = 10) -> np.ndarray:
    """Each row's `top` columns, best first."""
    top = min(top, scores.shape[1])
    chosen = np.argpartition(-scores, top - 1, axis=1)[:, :top]
    order = np.argsort(-np.take_along_axis(scores, chosen, axis=1), axis=1)
    return np.take_along_axis(chosen, order, axis=1)


def tfidf(**options) -> TfidfVectorizer:
    return TfidfVectorizer(min_df=2, sublinear_tf=True, dtype=np.float32, **options)


class ScikitLearn:
    """Character and word TF-IDF into LinearSVC."""

    def vectorizer(self, texts):
        return make_union(
            tfidf(analyzer="char", ngram_range=(1, 5), lowercase=False),
            tfidf(ngram_range=(1, 2), token_pattern=TOKEN),
        )

    def fit(self, texts, authors):
        self.union = self.vectorizer(texts)
        svm = LinearSVC(class_weight="balanced").fit(self.union.fit_transform(texts), authors)
        self.classes_ = svm.classes_
        self.weights = np.ascontiguousarray(svm.coef_.T, dtype=np.float32)
        self.intercepts = svm.intercept_.astype(np.float32)
        return self

    def decision_function(self, texts):
        return self.union.transform(texts) @ self.weights + self.intercepts

    def top(self, texts):
        return best_of(self.decision_function(texts))


class ScikitLearnFourViews(ScikitLearn):
    """The same, given the shape and skeleton views too."""

    def vectorizer(self, texts):
        counter = TfidfVectorizer(token_pattern=TOKEN, max_features=250).fit(texts)
        common = set(counter.vocabulary_)

        def skeleton(text):
            return [word if word in common else "_" for word in re.findall(TOKEN, text)]

        union = make_union(
            *(view for _, view in super().vectorizer(texts).transformer_list),
            tfidf(analyzer="char", ngram_range=(1, 6), preprocessor=shape),
            tfidf(ngram_range=(1, 3), tokenizer=skeleton, token_pattern=None),
        )
        names = [name for name, _ in union.transformer_list]
        return union.set_params(
            transformer_weights=dict(zip(names, (1, 0.6, 0.5, 0.4), strict=True))
        )


def shape(text: str) -> str:
    classes = "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in text
    )
    return "^" + re.sub(r"(AA|a|0)(?:(?<=A)A+|(?<=a)a+|(?<=0)0+)", r"\1", classes) + "$"


class FastText:
    """fastText with subwords. Its punctuation splitting is not timed."""

    @staticmethod
    def prepare(texts):
        return [" ".join(re.findall(TOKEN, text)) for text in texts]

    def fit(self, texts, authors, epochs=100):
        import fasttext

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            lines = [f"__label__{a} {t}" for a, t in zip(authors, self.prepare(texts), strict=True)]
            np.random.default_rng(0).shuffle(lines)
            path.write_text("\n".join(lines), encoding="utf-8")
            settings = {"wordNgrams": 2, "minn": 2, "maxn": 5, "dim": 100, "bucket": 500_000}
            self.model = fasttext.train_supervised(
                str(path), epoch=epochs, lr=1.5, thread=2, verbose=0, **settings
            )
        return self

    def top(self, prepared):
        return self.model.predict(prepared, k=10)
