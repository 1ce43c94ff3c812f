FROM python:3.11-slim

# `--build-arg EXTRAS=[torch]` adds PyTorch, for a GPU or another local model.
ARG EXTRAS
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source$EXTRAS" \
    && rm -r /source \
    && useradd --create-home --home-dir /data backstory

USER backstory
WORKDIR /data
VOLUME /data
EXPOSE 8888
ENTRYPOINT ["backstory"]
CMD ["serve", "--host", "0.0.0.0"]
