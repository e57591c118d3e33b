"""From points to a body: roles, gap filling, smoothing, the trunk's frame and features."""

from movelab.kinematics.body.body_guess import Body, corrected_body, find_bodies, find_body
from movelab.kinematics.body.name_prefixes import marker_set
from movelab.kinematics.body.roles import ROLES
from movelab.kinematics.features.paper_features import joint_angles, paper_channels
from movelab.kinematics.features.posture import Pose, pose
from movelab.kinematics.signals.drivers import DRIVERS, driver_title, driving_points
from movelab.kinematics.signals.gaps import fill_gaps
from movelab.kinematics.signals.missing import bridged
from movelab.kinematics.signals.paths import trajectory
from movelab.kinematics.signals.smoothing import derivative, smoothed
