"""Effects that stored recipes and `degrade_page` may name, but that no scene uses any more.

What they do must never change, since old sets replay from them.
"""

from tashif.degrade_img.retired import bending, camera, figures, ink

# Within a stage, these run before and after the effects that are in use.
EARLY = (*ink.MARKS, *figures.EFFECTS, *camera.LENS)
LATE = (*ink.INK, *bending.EFFECTS, *camera.FEED, *camera.LIGHT)

EFFECTS = {effect.name: effect for effect in (*EARLY, *LATE)}
