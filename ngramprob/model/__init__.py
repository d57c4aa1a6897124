"""`Model`: the one door between callers and the parts below. Each family of methods has a file.

Methods import what they need when they are first called, so that a cold query loads little more
than NumPy.
"""

from ngramprob.model.comparing import Comparing
from ngramprob.model.exporting import Exporting
from ngramprob.model.language import Language
from ngramprob.model.overlapping import Overlapping
from ngramprob.model.pictures import Pictures
from ngramprob.model.reporting import Reporting
from ngramprob.model.sampling import Sampling


class Model(Pictures, Language, Sampling, Comparing, Overlapping, Exporting, Reporting):
    """A counted corpus or an ARPA model. Get one from `count`, `load` or `merge`.

    Methods are named as the commands, and their arguments as the options; `order` is `-n` and
    `limit` is `-k`. A method ending in `_each` answers many queries at once, far faster than a
    loop, with empty fields where one has no answer.
    """
