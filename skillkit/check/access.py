from skillkit.define.skill import Skill

may_use = Skill.is_open_to
