"""scikit-learn's conventions for a classifier of text, without importing it until it calls."""

import sys
from copy import deepcopy
from typing import Any, ClassVar, Self

from whowrote.data.errors import WhowroteError


class Estimator:
    """A subclass keeps each argument of its constructor as an attribute, and lists their names."""

    _parameters: tuple[str, ...]
    # What scikit-learn's routing passes to each method unless told otherwise; None is an error.
    _metadata: ClassVar[dict[str, dict[str, bool | None]]]
    _requests: dict[str, dict[str, Any]] | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._parameters}

    def set_params(self, **changes: Any) -> Self:
        vars(self).update(vars(type(self)(**self.get_params() | changes)))
        return self

    def set_fit_request(self, **requests: bool | str | None) -> Self:
        """Which metadata scikit-learn routes to `fit`: True, False, None or another name."""
        return self._request("fit", requests)

    def set_score_request(self, **requests: bool | str | None) -> Self:
        return self._request("score", requests)

    def _request(self, method: str, requests: dict[str, Any]) -> Self:
        known = self._metadata[method]
        if unknown := requests.keys() - known:
            raise WhowroteError(f"{method} takes {', '.join(known)}, not {min(unknown)}")
        self._requests = deepcopy(self._requests or self._metadata)
        self._requests[method] |= requests
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        routing = MetadataRequest(owner=type(self).__name__)
        for method, requests in (self._requests or self._metadata).items():
            for name, alias in requests.items():
                getattr(routing, method).add_request(param=name, alias=alias)
        return routing

    def __sklearn_clone__(self) -> Self:
        clone = type(self)(**deepcopy(self.get_params()))
        clone._requests = self._requests
        return clone

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(two_d_array=False, string=True),
        )

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"


def not_fitted(message: str) -> WhowroteError:
    """It is scikit-learn's NotFittedError too, if the program could be catching that."""
    if "sklearn" not in sys.modules:
        return WhowroteError(message)
    from whowrote.data.not_fitted import NotFittedError

    return NotFittedError(message)
