"""The one table of ranking weights. docs/ranking.md says what each signal is and where these came from."""

WEIGHTS = {
    # Each of these is divided by the best source file's value.
    "text": 0.6,
    "first line": 1.8,
    "best symbol": 1.8,
    "path": 1.5,
    "names": 1.0,
    "defines": 1.1,
    # These are absolute.
    "path named": 1.7,
    "size": 0.7,
    "test": -4.5,
    "doc": -0.9,
    "vendored": -0.9,
    # Among the symbols of the ranked files: what falling short of the file's best one costs.
    "symbol": 5.0,
}
