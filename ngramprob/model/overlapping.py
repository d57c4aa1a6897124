"""`Model`'s method that finds shared passages."""

from ngramprob.model.base import Base


class Overlapping(Base):
    pass
