"""What the sentence rules know of a chunk (what stands between spaces): a bit for each fact."""

# How it ends.
STOP = 1 << 0  # wife.
SOFT_STOP = 1 << 1  # it?"  well...  which end a sentence unless lower case follows
QUOTED_CRY = 1 << 2  # it?"
ABBREVIATED = 1 << 3  # etc.  U.S.  but not Mr.
PAUSE = 1 << 4  # with a comma, a colon or the like
SPACED = 1 << 5
LINE_END = 1 << 6
PARAGRAPH_END = 1 << 7
# How it starts.
LOWER = 1 << 8
CASELESS = 1 << 9  # with a letter of a script that has no capitals
DIGIT = 1 << 10
JOINS = 1 << 11  # with punctuation that cannot open a sentence
# What it is.
CLOSER = 1 << 12  # », ) or a citation such as [12], standing alone
DASH = 1 << 13
SPEECH_VERB = 1 << 14
STARTER = 1 << 15  # The
NUMBER = 1 << 16  # 2.  XIV.  4.5.
ITEM_NUMBER = 1 << 17  # 2.
LETTER = 1 << 18  # z.  B.
NUMBERED = 1 << 19  # No.
BEFORE_ORDINAL = 1 << 20  # am
AFTER_ORDINAL = 1 << 21  # April
WORDLESS = 1 << 22  # an address, an emoji or other marks
MARKER = 1 << 23  # <s> or </s>

MAY_STOP = STOP | SOFT_STOP | ABBREVIATED | CLOSER
"""Punctuation ends a sentence after no other chunk."""
