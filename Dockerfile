FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[parquet,sso]' \
    && useradd --create-home rashomon \
    && install -d -o rashomon -m 700 /data
USER rashomon
ENV RASHOMON_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["rashomon", "serve", "--host", "0.0.0.0"]
