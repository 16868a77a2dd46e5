"""Finding and creating accounts."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from annotate.projects.models import User
from annotate.refusals import Invalid


def find_user(name: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(name)).first()


def create_user(name: str, password: str, *, site_admin: bool = False) -> User:
    user = User(username=User.normalize_username(name), is_superuser=site_admin)
    user.set_password(password)
    try:
        user.clean_fields()
    except ValidationError:
        raise Invalid(
            "name", "A username has 1 to 150 letters, digits and @ . + - _, with no spaces."
        ) from None
    # Label sheets name people without regard to case, so two accounts must differ by more.
    names = User.objects.values_list("username", flat=True)
    if user.username.casefold() in map(str.casefold, names):
        raise Invalid("name", f"The name {name} is taken, perhaps with other capitals.")
    user.save()
    return user


def put_user(name: str, password: str | None, *, site_admin: bool) -> tuple[User, str]:
    """For the operator: create an account or update it, and say which was done."""
    user = find_user(name)
    if user is None:
        if not password:
            raise Invalid("password", f"{name} has no account yet, so it needs a password.")
        return create_user(name, password, site_admin=site_admin), f"Created {name}."
    outcome = f"{name} already has an account."
    if password and not user.check_password(password):
        user.set_password(password)
        outcome += " Its password is changed."
    user.is_superuser |= site_admin
    user.save()
    return user, outcome


def require_strong(password: str, name: str) -> None:
    try:
        validate_password(password, User(username=name))
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None
