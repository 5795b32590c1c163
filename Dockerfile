FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir /src
RUN useradd --create-home cutline
USER cutline
WORKDIR /home/cutline
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8501/_stcore/health')"]
# A container must listen on all its own interfaces. Publish the port on 127.0.0.1 to keep it to this machine.
ENTRYPOINT ["cutline", "--no-browser", "--share", "localhost"]
