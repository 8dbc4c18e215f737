from django.contrib import admin

from biometrics.admin.long_lists import DateDrillDown, LogAdmin
from biometrics.models import AuditEvent


@admin.register(AuditEvent)
class AuditEventAdmin(LogAdmin):
    list_display = ["created_at", "actor", "action", "subject", "detail", "address"]
    list_display_links = None
    list_filter = [DateDrillDown, "action"]
    search_fields = ["actor", "subject"]
