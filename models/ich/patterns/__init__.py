"""The wording that the readers look for, written for `plain` text: lower case, half width, simplified characters."""
