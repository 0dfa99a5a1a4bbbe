"""The H-system: facts of a spontaneous intracerebral haemorrhage, and the treatment plan that a rule table gives."""
