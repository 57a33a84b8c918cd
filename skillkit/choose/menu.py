from skillkit.choose.toolset import Toolset

Menu = Toolset
