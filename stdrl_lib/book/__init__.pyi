from .kit.display import claims as claims
from .kit.display import size as size
from .kit.display import source as source
from .kit.display import table as table
from .kit.searches import tune as tune
