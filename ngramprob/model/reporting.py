"""`Model`'s method that writes the report."""

from ngramprob.model.base import Base


class Reporting(Base):
    pass
