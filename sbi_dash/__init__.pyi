from .errors import InputError as InputError
from .inference.fit import Fit as Fit
from .inference.infer import infer as infer
from .inference.planning import plan as plan
from .inference.reconstruction import reconstruct as reconstruct
from .inference.tabulation import tabulate as tabulate
from .model.examples import EXAMPLES as EXAMPLES
from .model.parameters import Model as Model
from .model.run import Run as Run
from .model.run import simulate as simulate
from .report.inference import write_report as write_report
from .report.notebook import as_html as as_html
from .report.studies import write_studies as write_studies
from .spikes.export import write_spikes as write_spikes
from .spikes.readers import read_spikes as read_spikes
from .spikes.recording import Recording as Recording
from .studies.run import run_studies as run_studies

__version__: str
