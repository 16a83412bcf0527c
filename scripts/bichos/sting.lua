--!strict
-- Hurts on touch, and does nothing else.
return { on_touch = require("base:skull").on_touch }
