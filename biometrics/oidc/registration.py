"""Register an application. The admin and the command both go through this form."""

from django import forms

from biometrics.oidc.models import Application
from biometrics.return_urls import UrlsField


class ApplicationForm(forms.ModelForm):
    name = forms.CharField(max_length=64, help_text="Users see it when they sign in.")
    redirect_uris = UrlsField(
        label="Redirect URIs", help_text="One a line. A request must match one exactly."
    )
    post_logout_redirect_uris = UrlsField(label="Redirect URIs after sign-out", required=False)
    client_type = forms.ChoiceField(
        label="Runs",
        choices=[
            (Application.CLIENT_CONFIDENTIAL, "On a server, and keeps a secret"),
            (Application.CLIENT_PUBLIC, "In a browser or on a device, with no secret"),
        ],
    )

    class Meta:
        model = Application
        fields = ["name", "client_type", "redirect_uris", "post_logout_redirect_uris", "needs_face"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Application.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("An application of that name is already registered.")
        return name


def register(application: Application) -> str:
    """Save a new application and return its secret, which is empty for a public one."""
    application.authorization_grant_type = Application.GRANT_AUTHORIZATION_CODE
    secret = application.renew_secret()
    application.save()
    return "" if application.is_public else secret
