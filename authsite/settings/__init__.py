"""Settings, one file a topic. Each one that an operator can change is in docs/settings.md."""

# ruff: noqa: F403
from .accounts import *
from .address import *
from .api import *
from .apps import *
from .database import *
from .faces import *
from .home import *
from .limits import *
from .logs import *
from .oidc import *
from .pages import *
from .retention import *
from .security import *
from .sign_in import *
from .tasks import *
from .uploads import *
