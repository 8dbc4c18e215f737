from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from biometrics.web import sign_up


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "web/home.html", {"sign_up_open": sign_up.is_open(request)})
