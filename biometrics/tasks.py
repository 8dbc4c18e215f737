from antispoof.celery_app import app
from biometrics import expiry


@app.task
def expire() -> None:
    expiry.expire()
