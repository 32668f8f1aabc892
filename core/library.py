"""The public names, which `import streettext` offers."""

from .errors import StreetTextError, UsageError
from .operations.detecting import detect, score
from .operations.editing import correct_heading, info, relink, remove
from .operations.indexing import demo, index, read
from .operations.installing import engines, fetch_models
from .operations.inventory import compare, export, match_register
from .operations.previewing import preview
from .operations.searching import locate, locate_capture, search
from .operations.signs import place, review
from .options.reading import ReadingSettings, WorkerSettings
from .options.search import SearchFilter
from .options.sources import SourceSettings
