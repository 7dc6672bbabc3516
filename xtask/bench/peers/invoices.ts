// Django's admin with 250 invoices over five pages: 113 are overdue, and 11 disputed.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Application } from "../apps/application.ts";
import { PASSWORD, placeOf, python, shell, stored } from "../apps/kit.ts";

const place = placeOf("invoices", 8121);
const env = { DJANGO_SETTINGS_MODULE: "project", PYTHONPATH: place.dir };

const FILES = {
  "project.py": `SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL = "invoices", True, "routes", "/static/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "data/app.db"}}
INSTALLED_APPS = ["billing", *(f"django.contrib.{own}" for own in ["admin", "auth", "contenttypes", "messages", "sessions", "staticfiles"])]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware"]
PROCESSORS = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": PROCESSORS}}]`,
  "routes.py": `from django.contrib import admin
from django.urls import path
from billing.admin import attachment
def pdf(request, number):
    return attachment(f"{number}.pdf", "application/pdf", f"%PDF-1.4 {number}")
urlpatterns = [path("pdf/<number>", admin.site.admin_view(pdf)), path("admin/", admin.site.urls)]`,
  "billing/__init__.py": "",
  "billing/models.py": `from django.db import models
class Invoice(models.Model):
    number = models.CharField(max_length=20, unique=True)
    customer = models.CharField(max_length=80)
    status = models.CharField(max_length=20, choices={own: own for own in ["Open", "Overdue", "Disputed", "Paid"]})
    amount = models.DecimalField(max_digits=9, decimal_places=2)
    def __str__(self):
        return self.number`,
  "billing/admin.py": `from django.contrib import admin
from django.http import HttpResponse
from django.utils.html import format_html
from .models import Invoice
def attachment(name, kind, content):
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})
@admin.register(Invoice)
class Invoices(admin.ModelAdmin):
    list_display, list_filter, search_fields = ["number", "customer", "status", "amount", "file"], ["status"], ["number", "customer"]
    list_per_page, ordering, actions = 50, ["number"], ["export"]
    def file(self, own):
        return format_html('<a href="/pdf/{}">PDF</a>', own.number)
    @admin.action(description="Export as CSV")
    def export(self, request, chosen):
        return attachment("invoices.csv", "text/csv", "\\n".join(f"{own.number},{own.amount}" for own in chosen))`,
};
const SEED = `from django.contrib.auth.models import User
from billing.models import Invoice
User.objects.create_superuser("ana", "ana@example.com", "${PASSWORD}")
for n in range(250):
    rank = n * 97 % 250
    status = "Overdue" if rank < 113 else "Disputed" if rank < 124 else "Open"
    Invoice.objects.create(number=f"INV-{1001 + n}", customer=f"Customer {n % 37} Ltd", status=status, amount=100 + rank * 3.5)`;

export const invoices: Application = {
  ...place,
  env,
  live: "app.db",
  start: "env/bin/django-admin runserver --noreload 127.0.0.1:8121",
  signIn: { url: "/admin/login/?next=/admin/", user: "ana" },
  install() {
    python(place.dir, "'django==5.2.*'");
    mkdirSync(join(place.dir, "billing"), { recursive: true });
    for (const [name, text] of Object.entries({ ...FILES, "seed.py": SEED }))
      writeFileSync(join(place.dir, name), `${text}\n`);
    shell(place.dir, "env/bin/django-admin migrate --run-syncdb && env/bin/django-admin shell < seed.py", env);
  },
  state: () =>
    stored(join(place.dir, "data/app.db"), { invoice: "select number key, status, amount from billing_invoice" }),
  chores: [],
};
