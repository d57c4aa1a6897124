from ngramprob.cli.main import run

run()
