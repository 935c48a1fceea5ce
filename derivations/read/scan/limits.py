"""Limits of scanning, set well above real documents. docs/limits.md lists them."""

FILE_BYTES = 5_000_000
NOTEBOOK_BYTES = 100_000_000  # mostly pictures; its Markdown cells together are held to FILE_BYTES
INCLUDE_DEPTH = 20
INCLUDED_FILES = 2_000  # read for one document, counting repeats
INCLUDED_CHARACTERS = 20_000_000
FOLDERS_ABOVE = 3  # searched for a main file or a site's settings, where no project's root is marked
SEARCHED_FILES = 5_000  # looked at in a project, for a main file or a label
FOREWORD_BLOCKS = 100  # of a main file, that each of its chapters is read after
BLOCK_DEPTH = 100  # of lists and quotations in Markdown
GROUP_CHARACTERS = 100_000  # in one macro's argument or definition

# Expansion is counted in characters produced or searched, and each call counts as this many more.
CALL_COST = 20
WORK_PER_CALL = 200_000  # for one call in the author's text, with all the calls that it leads to
WORK_PER_DOCUMENT = 2_000_000
WORK_PER_CHARACTER = 20  # added to the document's allowance for each of its characters
