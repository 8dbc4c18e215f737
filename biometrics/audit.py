"""Write down what staff do and see."""

from django.db.models import Model
from django.http import HttpRequest

from biometrics.attempts import Origin
from biometrics.models import AuditEvent


def record(
    request: HttpRequest | None, action: str, subject: Model | None = None, detail: str = ""
) -> None:
    """Without a request, the actor is whoever has a shell on the host."""
    AuditEvent.objects.create(
        actor=request.user.get_username() if request else "(command line)",
        address=Origin.of_request(request, "admin").address if request else None,
        action=action,
        subject=subject_of(type(subject), subject.pk) if subject else "",
        detail=detail[:200],
    )


def subject_of(model: type[Model], pk: object) -> str:
    return f"{model._meta.model_name}:{pk}"
